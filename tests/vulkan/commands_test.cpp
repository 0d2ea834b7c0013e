#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "support/errors.hpp"
#include "vulkan/fixture.hpp"
#include "weft/ops.hpp"

// Memory and commands, on a real driver.

namespace weft::vulkan {
namespace {

using testing::Each;
using Bytes = std::vector<std::uint8_t>;

TEST(FreeLists, NeverOverlapAndMergeBackIntoOne) {
  constexpr std::uint64_t total = 4096;
  std::mt19937 random(1);
  FreeList list;
  list.give(0, total);
  std::vector<bool> taken(total);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> parts;
  for (int step = 0; step < 3000; ++step) {
    const std::uint64_t size = 1 + random() % 100;
    if (const auto offset = random() % 3 == 0 ? std::nullopt : list.take(size)) {
      for (std::uint64_t i = *offset; i < *offset + size; ++i) {
        ASSERT_FALSE(taken.at(i));
        taken[i] = true;
      }
      parts.emplace_back(*offset, size);
    } else if (!parts.empty()) {
      std::swap(parts[random() % parts.size()], parts.back());
      list.give(parts.back().first, parts.back().second);
      std::fill_n(taken.begin() + parts.back().first, parts.back().second, false);
      parts.pop_back();
    }
  }
  for (const auto& [offset, size] : parts) list.give(offset, size);
  EXPECT_EQ(list.take(total), 0);
}

TEST_F(OnVulkan, ThousandsOfBuffersShareAFewAllocations) {
  adapter.allocation_count = 8;
  const weft::Device device = open();
  for (int round = 0; round < 3; ++round) {
    std::vector<Buffer<std::uint32_t>> buffers;
    for (std::uint32_t i = 0; i < 5000; ++i) {
      buffers.push_back(device.buffer<std::uint32_t>(1 + i % 500, {.zeroed = false}));
      ASSERT_EQ(buffers.back().native_address() % 256, 0);
    }
    for (std::uint32_t i = 0; i < 5000; i += 499) buffers[i].write(Words(buffers[i].size(), i));
    for (std::uint32_t i = 0; i < 5000; i += 499) EXPECT_THAT(buffers[i].read(), Each(i));
    buffers.clear();
    device.trim();
  }
}

TEST_F(OnVulkan, TheLastAllowedAllocationLeavesItUsable) {
  adapter.allocation_count = 3;
  const weft::Device device = open();
  RawBuffer first = device.allocate(8 << 20), second = device.allocate(8 << 20);
  EXPECT_TRUE(
      test::fails(ErrorCode::out_of_memory, {"out of memory"}, [&] { device.allocate(8 << 20); }));
  second = {};
  EXPECT_EQ(device.upload(Words{7}).read(), Words{7});
}

TEST_F(OnVulkan, ABufferLargerThanOneAllocationIsJoinedFromSeveral) {
  if (!adapter.features.core.features.sparseBinding) GTEST_SKIP() << "no sparse binding";
  adapter.allocation_bytes = 2 << 20;
  const weft::Device device = open();
  Words values((5 << 20) / 4 + 3);
  std::iota(values.begin(), values.end(), 0);
  {
    const auto x = device.upload(values);
    device.kernel(add_source).run({.threads = x.size()}, {{"x", x}, {"amount", 9}});
    std::iota(values.begin(), values.end(), 9);
    EXPECT_TRUE(x.read() == values);
  }
  device.trim();
}

// The validation layer sees the hazards between these, and so checks the barriers too.
TEST_F(OnVulkan, ALargeCopyMovesItsRangeAndNoMore) {
  const weft::Device device = open();
  constexpr std::size_t count = (9 << 20) / 4 + 4;
  std::vector<std::uint32_t> host(count + 12);
  std::iota(host.begin(), host.end(), 1);
  const auto from = device.upload(host), to = device.buffer<std::uint32_t>(host.size());
  to.slice(4, count).copy_from(from.slice(8, count));
  std::vector<std::uint32_t> expected(host.size());
  std::copy_n(&host[8], count, &expected[4]);
  EXPECT_TRUE(to.read() == expected);
}

TEST_F(OnVulkan, FillsAndCopiesAtAnyByteMatchTheHost) {
  const weft::Device device = open();
  std::mt19937 random(1);
  std::array<Bytes, 3> host{Bytes(37), Bytes(37), Bytes(37)};
  const std::array buffers{device.upload(host[0]), device.upload(host[1]), device.upload(host[2])};
  for (int step = 1; step <= 1500; ++step) {
    const std::size_t to = random() % 3, from = (to + 1 + random() % 2) % 3;
    const std::size_t size = 1 + random() % 14, at = random() % 24, start = random() % 24;
    if (random() % 2 == 0) {
      const auto value = static_cast<std::uint8_t>(random());
      buffers[to].slice(at, size).fill_bytes(std::byte{value});
      std::fill_n(&host[to][at], size, value);
    } else {
      buffers[to].slice(at, size).copy_from(buffers[from].slice(start, size));
      std::copy_n(&host[from][start], size, &host[to][at]);
    }
    if (step % 10 == 0) {
      ASSERT_EQ(buffers[to].read(), host[to]) << "step " << step;
    }
  }
}

TEST_F(OnVulkan, ArgumentsPastThePushConstantsStayApartAcrossBatches) {
  const weft::Device device = open();
  const Kernel kernel = device.kernel(R"(
    var<storage, read_write> x: array<u32>;
    var<uniform> table: array<vec4u, 64>;
    @compute @workgroup_size(1) fn main() { x[table[0].x] = table[63].w; })");
  Words expected(600), table(256);
  const auto x = device.buffer<std::uint32_t>(expected.size());
  CommandList list = device.record();
  for (std::uint32_t i = 0; i < expected.size(); ++i) {
    table[0] = i;
    expected[i] = table[255] = 3 * i + 1;
    kernel.run({.groups = 1}, {{"x", x}, {"table", std::as_bytes(std::span(table))}});
    list.run(kernel, {.groups = 1}, {{"x", x}, {"table", std::as_bytes(std::span(table))}});
  }
  EXPECT_EQ(x.read(), expected);
  x.fill_bytes(std::byte{0});
  list.replay();
  EXPECT_EQ(x.read(), expected);
}

TEST_F(OnVulkan, QueuedReplaysOfALongListKeepTheirOwnArguments) {
  const weft::Device device = open();
  const Kernel add = device.kernel(add_source);
  const auto x = device.buffer<std::uint32_t>(1), y = device.buffer<std::uint32_t>(1);
  CommandList list = device.record();
  for (int i = 0; i < 50; ++i) list.run(add, {.threads = 1}, {{"x", x}, {"amount", 1}});
  list.copy(y, x);
  std::uint32_t total = 0;
  for (std::uint32_t amount = 1; amount <= 6; ++amount) {
    list.replay({{"amount", amount}});
    list.replay();
    add.run({.threads = 1}, {{"x", x}, {"amount", 1}});
    list.replay();
    total += 150 * amount + 1;
    if (amount % 2 == 0) {
      EXPECT_EQ(y.read(), Words{total});
    }
  }
}

TEST_F(OnVulkan, LongReductionsStayWithinADriversLimitOnLoops) {
  adapter.info.compute_units = 1;
  const weft::Device device = open();
  set_default_device(device);
  // Positions take no memory. Without the bound, an invocation would walk too many of them.
  constexpr std::int64_t count = 5 << 25;
  const Array a = arange(count) & 1;
  EXPECT_EQ(sum(a).item<std::int64_t>(), count / 2);
  EXPECT_THAT(sum(reshape(a, {-1, 2}), {.axis = 0}).to_vector<std::int64_t>(),
              testing::ElementsAre(0, count / 2));
}

}  // namespace
}  // namespace weft::vulkan
