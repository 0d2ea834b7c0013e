#include <numeric>
#include <random>

#include "device/fake_device.hpp"
#include "support/errors.hpp"

namespace weft::test {
namespace {

constexpr ErrorCode invalid = ErrorCode::invalid_argument;

using Buffers = OnAny;
INSTANTIATE_TEST_SUITE_P(On, Buffers, real_and_fake_devices(), device_name);

TEST_P(Buffers, StartZeroedEvenWhenTheirMemoryIsReused) {
  for (const Memory memory : {Memory::device, Memory::upload, Memory::readback}) {
    device.upload(Words(100, 7), {.memory = memory}).fill_bytes(std::byte{9});
    EXPECT_EQ(device.buffer<std::uint32_t>(100, {.memory = memory}).read(), Words(100, 0));
    device.wait();
    EXPECT_EQ(device.buffer<std::uint32_t>(100, {.memory = memory}).read(), Words(100, 0));
  }
}

TEST_P(Buffers, KeepWhatIsWrittenAtEverySize) {
  Words all((41 << 18) + 3);
  std::iota(all.begin(), all.end(), 1);
  for (const std::size_t count : {0UL, 1UL, 1000UL, 1UL << 19, (1UL << 19) + 1, all.size()}) {
    const Words values(all.end() - count, all.end());
    EXPECT_TRUE(device.upload(values).read() == values) << count;
  }
}

TEST_P(Buffers, MatchAModelThroughRandomWritesCopiesAndFills) {
  std::mt19937 random(1);
  constexpr std::size_t size = 600;
  std::vector<std::vector<std::uint8_t>> models(3, std::vector<std::uint8_t>(size));
  std::vector<Buffer<std::uint8_t>> buffers;
  for (const Memory memory : {Memory::device, Memory::device, Memory::upload}) {
    buffers.push_back(device.buffer<std::uint8_t>(size, {.memory = memory}));
  }
  for (int step = 0; step < 1000; ++step) {
    const std::size_t to = random() % 3, from = random() % 3, count = random() % size;
    const std::size_t first = random() % (size - count), source = random() % (size - count);
    const Buffer<std::uint8_t> slice = buffers[to].slice(first, count);
    std::vector<std::uint8_t> bytes(count, static_cast<std::uint8_t>(step));
    switch (random() % 7 / 2) {
      case 0: slice.fill_bytes(static_cast<std::byte>(step)); break;
      case 1:
        std::iota(bytes.begin(), bytes.end(), step);
        slice.write(bytes);
        break;
      case 2:
        std::copy_n(&models[from][source], count, bytes.begin());
        slice.copy_from(buffers[from].slice(source, count));
        break;
      default: ASSERT_EQ(buffers[to].read(), models[to]) << step; continue;
    }
    std::copy(bytes.begin(), bytes.end(), &models[to][first]);
  }
}

TEST_P(Buffers, AReadbackKeepsItsMomentAndOutlivesTheBuffer) {
  auto buffer = device.upload(Words{1, 2, 3});
  const Future<Words> before = buffer.read_async();
  const Future<void> written = buffer.write_async(Words{4, 5, 6});
  const Future<Words> after = buffer.read_async();
  buffer = {};
  const auto reuse = device.upload(Words{7, 8, 9});
  EXPECT_EQ(after.get(), (Words{4, 5, 6}));
  EXPECT_TRUE(written.ready());
  EXPECT_EQ(before.get(), (Words{1, 2, 3}));
}

TEST_P(Buffers, KernelsUseMappedMemory) {
  const auto in = device.buffer<std::uint32_t>(2, {.memory = Memory::upload});
  const auto out = device.buffer<std::uint32_t>(2, {.memory = Memory::readback});
  in.map()[1] = 21;
  device.kernel(twice_source).run({.threads = 2}, {{"source", in}, {"to", out}});
  EXPECT_EQ(out.map()[1], 42);
  EXPECT_TRUE(fails(invalid, {"map", "device memory"}, [&] { device.buffer<int>(1).map(); }));
}

TEST_P(Buffers, EmptyOnesAllowEverything) {
  const auto empty = device.buffer<std::uint32_t>(0, {.memory = Memory::upload});
  empty.write({});
  empty.write_async({}).get();
  empty.fill_bytes(std::byte{1});
  empty.copy_from(device.buffer<std::uint32_t>(4).slice(4, 0));
  device.kernel(add_source).run({.threads = 64}, {{"x", empty}, {"amount", 1}});
  EXPECT_TRUE(empty.map().empty());
  EXPECT_TRUE(empty.read().empty());
  EXPECT_TRUE(empty.read_async().get().empty());
}

TEST_P(Buffers, MisuseIsAnErrorThatNamesTheBuffer) {
  const auto buffer = device.buffer<std::uint32_t>(4, {.label = "tally"});
  const auto elsewhere = open_fake(std::make_shared<FakeState>()).buffer<std::uint32_t>(4);
  EXPECT_TRUE(fails(invalid, {"tally", "16", "12"}, [&] { buffer.write(Words(3)); }));
  EXPECT_TRUE(fails(invalid, {"tally", "outside"}, [&] { buffer.slice(3, 2); }));
  EXPECT_TRUE(fails(invalid, {"outside"}, [&] { buffer.slice_bytes(8, ~0ULL); }));
  EXPECT_TRUE(fails(invalid, {"tally", "whole"}, [&] { Buffer<int>{buffer.slice_bytes(2, 4)}; }));
  EXPECT_TRUE(fails(invalid, {"tally", "fake:0"}, [&] { elsewhere.copy_from(buffer); }));
  EXPECT_TRUE(fails(invalid, {"16", "4"}, [&] { buffer.slice(0, 1).copy_from(buffer); }));
  EXPECT_TRUE(fails(invalid, {"overflow"}, [&] { device.buffer<double>(1ULL << 62); }));
  EXPECT_TRUE(fails(invalid, {"no buffer"}, [&] { Buffer<int>().read(); }));
  const auto slice = buffer.slice(1, 1);
  buffer.release();
  buffer.release();
  EXPECT_TRUE(fails(invalid, {"tally", "released"}, [&] { slice.read(); }));
  EXPECT_TRUE(fails(invalid, {"tally", "released"}, [&] { slice.read_async(); }));
  EXPECT_TRUE(fails(invalid, {"tally", "released"}, [&] { slice.write(Words{1}); }));
  EXPECT_TRUE(fails(invalid, {"tally", "released"}, [&] { slice.fill_bytes({}); }));
  EXPECT_TRUE(fails(invalid, {"tally", "released"}, [&] { slice.native_address(); }));
}

TEST_P(Buffers, TooMuchIsAnErrorAndTheDeviceStaysUsable) {
  for (const std::uint64_t size : {~std::uint64_t{0}, std::uint64_t{1} << 50}) {
    EXPECT_TRUE(
        fails(ErrorCode::out_of_memory, {device.info().id}, [&] { device.allocate(size); }));
  }
  EXPECT_EQ(device.upload(Words{5}).read(), Words{5});
}

TEST_P(Buffers, AreAlignedTo256Bytes) {
  const RawBuffer first = device.allocate(1), second = device.allocate(3);
  EXPECT_EQ(first.native_address() % 256, 0);
  EXPECT_EQ(second.slice_bytes(2, 1).native_address() % 256, 2);
}

using Pool = OnFake;

TEST_F(Pool, TheSteadyStateAsksTheDriverForNothing) {
  const auto round = [&] { EXPECT_EQ(device.upload(Words(1000, 1)).read(), Words(1000, 1)); };
  round();
  const int before = fake->allocations;
  for (int i = 0; i < 10; ++i) round();
  EXPECT_EQ(fake->allocations, before);
}

TEST_F(Pool, TrimsAndRetriesBeforeItRunsOut) {
  fake->device_bytes = 10000;
  const Future<Words> queued = device.upload(Words(2000, 3)).read_async();
  EXPECT_GE(device.statistics().bytes_pooled, 8000);
  const RawBuffer all = device.allocate(10000);
  EXPECT_EQ(device.statistics().bytes_pooled, 0);
  EXPECT_EQ(queued.get(), Words(2000, 3));
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {"300 bytes"}, [&] { device.allocate(300); }));
  all.release();
  EXPECT_EQ(device.upload(Words{5}).read(), Words{5});
}

TEST_F(Pool, WhatAddsUpToTheLimitFitsAndNoMore) {
  device.allocate(5000);
  device.set_memory_limit(3000);
  EXPECT_EQ(device.statistics().bytes_pooled, 0);
  device.allocate(2000);
  const std::vector buffers = {device.allocate(1001), device.allocate(1001), device.allocate(998)};
  EXPECT_EQ(device.statistics().bytes_in_use + device.statistics().bytes_pooled, 3000);
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {"limit is 3000"}, [&] { device.allocate(1); }));
  device.set_memory_limit(std::nullopt);
  EXPECT_EQ(device.allocate(5000).size_bytes(), 5000);
}

TEST_F(Pool, CountsThePeak) {
  const RawBuffer kept = device.allocate(1024);
  device.allocate(4096);
  device.allocate(1 << 20, {.memory = Memory::upload});
  EXPECT_EQ(device.statistics().peak_bytes, 5120);
  device.reset_peak();
  EXPECT_EQ(device.statistics().peak_bytes, 1024);
  device.trim();
  EXPECT_EQ(device.statistics().bytes_pooled, 0);
}

TEST_F(Pool, StagedUploadsDoNotPileUp) {
  const Words values(1 << 19, 1);
  const auto buffer = device.upload(values);
  for (int i = 0; i < 60; ++i) buffer.write(values);
  EXPECT_LT(fake->allocations, 25);
}

}  // namespace
}  // namespace weft::test
