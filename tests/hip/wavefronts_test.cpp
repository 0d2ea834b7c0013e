// The prelude's subgroup operations, with a thread for each lane and stand-ins for AMD's built-ins.

#include <gtest/gtest.h>

#include <array>
#include <barrier>
#include <bit>
#include <cstdint>
#include <random>
#include <thread>
#include <vector>

#define __host__
#define __device__ [[maybe_unused]]

namespace weft::test {
namespace {

#include "compiler/emit/cuda/prelude/types.cuh"

std::barrier<>* meeting = nullptr;
std::array<i32, 64> posted{};  // A lane that takes no part posts zero, as in hardware.
thread_local u32 lane = 0;

template <class Read>
auto exchange(i32 word, const Read& read) {
  posted[lane] = word;
  meeting->arrive_and_wait();
  const auto result = read();
  meeting->arrive_and_wait();
  return result;
}

u64 votes(bool vote) {
  return exchange(vote, [] {
    u64 all = 0;
    for (u32 other = 0; other < 64; ++other) all |= static_cast<u64>(posted[other]) << other;
    return all;
  });
}

u32 lanes_below(u64 mask) { return std::popcount(mask & ((1ULL << lane) - 1)); }

#define __builtin_amdgcn_ballot_w32 votes
#define __builtin_amdgcn_ballot_w64 votes
#define __builtin_amdgcn_mbcnt_lo(mask, base) (lanes_below(mask) + (base))
#define __builtin_amdgcn_mbcnt_hi(mask, base) (lanes_below(u64{mask} << 32) + (base))
#define __builtin_amdgcn_ds_bpermute(address, word) \
  exchange(word, [&] { return posted.at((address) / 4); })

// Everything that one lane learns.
struct Findings {
  u64 total, inclusive, exclusive, votes, peers, launched;
  bool operator==(const Findings&) const = default;
};

u64 value_at(u32 place) { return (place + 1) * 0x9e3779b97f4a7c15ULL; }

#define WEFT_FINDINGS                                           \
  Findings findings(u64 lanes) {                                \
    const auto add = [](u64 a, u64 b) { return a + b; };        \
    const u64 value = value_at(own_lane());                     \
    const vec<u32, 4> odd = ballot(lanes, own_lane() % 2 == 1); \
    return {reduce(lanes, value, add),                          \
            scan<true>(lanes, value, 0ULL, add),                \
            scan<false>(lanes, value, 0ULL, add),               \
            odd.at[0] | u64{odd.at[1]} << 32,                   \
            __match_any_sync(lanes, lane % 3),                  \
            launched_lanes(64 + lane, 64 + 5)};                 \
  }

namespace narrow {
constexpr u32 wavefront = 32;
#include "compiler/emit/cuda/prelude/wavefronts.hip"
WEFT_FINDINGS
}  // namespace narrow

namespace wide {
constexpr u32 wavefront = 64;
#include "compiler/emit/cuda/prelude/wavefronts.hip"
WEFT_FINDINGS
}  // namespace wide

Findings expected(u64 lanes) {
  Findings all{.votes = lanes & 0xaaaaaaaaaaaaaaaaULL, .launched = 31};
  for (u32 other = 0; other < 64; ++other) {
    if ((lanes >> other & 1) == 0) continue;
    all.total += value_at(other);
    all.inclusive += other <= lane ? value_at(other) : 0;
    all.exclusive += other < lane ? value_at(other) : 0;
    all.peers |= static_cast<u64>(other % 3 == lane % 3) << other;
  }
  return all;
}

void expect_right(Findings (*findings)(u64), u64 lanes) {
  std::barrier<> barrier(std::popcount(lanes));
  meeting = &barrier;
  posted = {};
  std::vector<std::jthread> threads;
  for (u32 own = 0; own < 64; ++own) {
    if ((lanes >> own & 1) == 0) continue;
    threads.emplace_back([=] {
      lane = own;
      EXPECT_EQ(findings(lanes), expected(lanes)) << "lane " << own << " of " << std::hex << lanes;
    });
  }
}

TEST(Wavefronts, CombineTheLanesThatTakePartAtBothWidths) {
  std::mt19937_64 random(1);
  std::vector<u64> sets = {~0ULL, 1, 0x8000000080000000, 0x7fffffff7fffffff, 0x1f};
  for (int i = 0; i < 4; ++i) sets.push_back(random() | 2);
  for (const u64 lanes : sets) {
    expect_right(narrow::findings, lanes & 0xffffffff);
    expect_right(wide::findings, lanes);
  }
}

}  // namespace
}  // namespace weft::test
