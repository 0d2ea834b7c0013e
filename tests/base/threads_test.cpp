#include "base/threads.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <ctime>
#include <filesystem>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>
#include <vector>

#include "base/file.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace weft {
namespace {

using namespace std::chrono_literals;

class Threads : public testing::Test {
 protected:
  void SetUp() override { set_thread_count(4); }
  void TearDown() override { set_thread_count(0); }

  static bool covers_once(std::uint64_t count, std::uint64_t grain) {
    std::vector<std::atomic<int>> visits(count);
    parallel_for(count, grain, [&](std::uint64_t first, std::uint64_t end) {
      for (std::uint64_t i = first; i < end; ++i) visits[i] += first % grain == 0 ? 1 : 2;
    });
    return std::ranges::all_of(visits, [](const std::atomic<int>& one) { return one == 1; });
  }

  // Each range waits, for a long while, until `expected` threads have come.
  static std::size_t threads_used(std::size_t expected) {
    std::mutex mutex;
    std::set<std::thread::id> seen;
    const auto deadline = std::chrono::steady_clock::now() + 20s;
    const auto arrive = [&] {
      const std::lock_guard lock(mutex);
      seen.insert(std::this_thread::get_id());
      return seen.size() >= expected || std::chrono::steady_clock::now() > deadline;
    };
    parallel_for(64, 1, [&](std::uint64_t, std::uint64_t) {
      do std::this_thread::sleep_for(1ms);
      while (!arrive());
    });
    return seen.size();
  }
};

TEST_F(Threads, CoverEachItemOnceEvenForSeveralCallers) {
  const auto sweep = [] {
    for (std::uint64_t count = 0; count < 600; ++count)
      ASSERT_TRUE(covers_once(count, count % 7 + 1));
  };
  const std::jthread other(sweep);
  sweep();
}

TEST_F(Threads, AreAsManyAsTheUserSays) {
  for (const unsigned count : {4, 2, 1}) {
    set_thread_count(count);
    EXPECT_EQ(threads_used(count), count);
  }
  EXPECT_TRUE(test::fails(ErrorCode::invalid_argument, {"1025"}, [] { set_thread_count(1025); }));
}

TEST_F(Threads, SleepWhenIdle) {
  EXPECT_EQ(threads_used(4), 4U);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(300ms);
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 30);
}

TEST_F(Threads, PassOnAnErrorAndWorkAfterwards) {
  const auto fail_late = [](std::uint64_t, std::uint64_t end) {
    if (end == 100) throw Error(ErrorCode::io, "the last");
  };
  EXPECT_TRUE(test::fails(ErrorCode::io, {"the last"}, [&] { parallel_for(100, 1, fail_late); }));
  EXPECT_TRUE(covers_once(100, 1));
}

TEST_F(Threads, StartAfreshInAForkedChild) {
  EXPECT_EQ(threads_used(4), 4U);
  EXPECT_TRUE(test::holds_in_child([] { return threads_used(4) == 4; }));
}

TEST_F(Threads, MoveBytesThatOverlapOrNot) {
  constexpr std::size_t count = 1'300'001;
  for (const std::size_t distance : {std::size_t{1}, count}) {
    std::vector<std::uint32_t> words(2 * count);
    std::iota(words.begin(), words.end(), 0);
    const std::vector before(words.begin(), words.begin() + count);
    auto* const start = reinterpret_cast<std::byte*>(words.data());
    move_bytes(start + 4 * distance, start, 4 * count);
    EXPECT_TRUE(std::equal(before.begin(), before.end(), words.begin() + distance));
  }
}

TEST(ProcessorQuota, IsTheLeastOfAGroupAndItsAncestorsRoundedUp) {
  const test::ScratchFolder root;
  const auto put = [&](const std::string& name, std::string_view text) {
    std::filesystem::create_directories(std::filesystem::path(root / name).parent_path());
    write_file(root / name, text);
  };
  EXPECT_EQ(processor_quota(root.path()), std::nullopt);
  put("proc/self/cgroup", "0::/pod/job\n");
  put("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
  EXPECT_EQ(processor_quota(root.path()), std::nullopt);
  put("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
  put("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(processor_quota(root.path()), 3U);

  put("proc/self/cgroup", "3:cpuset:/\n2:cpu,cpuacct:/seen/from/outside\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  put("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(processor_quota(root.path()), std::nullopt);
  put("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  EXPECT_EQ(processor_quota(root.path()), 1U);
}

}  // namespace
}  // namespace weft
