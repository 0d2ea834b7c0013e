#include "base/library.hpp"
#include "device/fake_device.hpp"
#include "support/errors.hpp"
#include "support/notices.hpp"

// What only a real GPU can show, or shows quickly.

namespace weft::test {
namespace {

using Gpu = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, Gpu, gpu_devices(), device_name);
using LargeBuffers = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, LargeBuffers, large_devices(), device_name);

TEST_P(LargeBuffers, OnePastFourGibibytesWorksToItsEnd) {
  constexpr std::uint64_t count = (1ULL << 31) + 64;
  if (!has_room(1, 4 * count)) GTEST_SKIP() << "the device is too small";
  {
    const auto x = device.buffer<std::uint32_t>(count);
    x.slice(count - 1, 1).write(Words{5});
    const Kernel add = device.kernel(add_source);
    add.run({.threads = count}, {{"x", x}, {"amount", 1}});
    EXPECT_EQ(x.slice(count - 2, 2).read(), (Words{1, 6}));
    EXPECT_EQ(x.slice(0, 1).read(), Words{1});
    CommandList list = device.record();
    list.fill(x, std::byte{1});
    list.run(add, {.threads = count}, {{"x", x}, {"amount", 1}});
    list.replay();
    EXPECT_EQ(x.slice(count - 1, 1).read(), Words{0x01010102});
  }
  device.trim();
}

TEST_P(Gpu, WorkgroupMemoryGoesPast48Kibibytes) {
  if (device.info().limits.workgroup_bytes < 64000) GTEST_SKIP() << "the device has too little";
  const Kernel kernel = device.kernel(R"(
    var<workgroup> tile: array<u32, 16000>;
    var<storage, read_write> out: array<u32>;
    @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) lane: u32) {
      tile[15999 - lane] = lane;
      workgroupBarrier();
      out[lane] += tile[15936 + lane] + tile[lane];
    })");
  const auto out = device.buffer<std::uint32_t>(64);
  kernel.run({.groups = 1}, {{"out", out}});
  CommandList list = device.record();
  list.run(kernel, {.groups = 1}, {{"out", out}});
  list.replay();
  list.replay({{"out", out}});
  EXPECT_EQ(out.slice(0, 2).read(), (Words{189, 186}));
}

TEST_P(Gpu, ALongListReplaysAsAGraphWithNewArguments) {
  const auto x = device.buffer<std::uint32_t>(1), y = device.buffer<std::uint32_t>(1);
  const Kernel add = device.kernel(add_source);
  CommandList list = device.record();
  for (int i = 0; i < 20000; ++i) list.run(add, {.threads = 1}, {{"x", x}, {"amount", 1}});
  list.fill(device.allocate(4), {});
  list.copy(device.allocate(4, {.memory = Memory::readback}), x);
  const NoticeScope scope([](std::string_view text) { ADD_FAILURE() << text; });
  list.replay();
  list.replay({{"amount", 2}});
  list.replay({{"x", y}});
  EXPECT_EQ(x.read(), Words{60000});
  EXPECT_EQ(y.read(), Words{40000});
}

TEST_P(Gpu, RunningOutOfMemoryLeavesItUsable) {
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {"out of memory"},
                    [&] { device.allocate(device.info().memory_bytes); }));
  EXPECT_EQ(device.upload(Words{1}).read(), Words{1});
}

TEST_P(Gpu, NativeWorkIsOrderedWithWefts) {
  if (GetParam() != "cuda") GTEST_SKIP() << "this calls CUDA";
  int (*set_words)(std::uint64_t address, unsigned value, std::size_t count, void* stream) =
      nullptr;
  int (*current_context)(std::uintptr_t* context) = nullptr;
  const Library driver("libcuda.so.1");
  driver.bind(set_words, "cuMemsetD32Async");
  driver.bind(current_context, "cuCtxGetCurrent");
  const auto x = device.buffer<std::uint32_t>(2);
  device.wait();
  std::uintptr_t context = 0;
  ASSERT_EQ(current_context(&context), 0);
  EXPECT_EQ(context, device.native().context);
  ASSERT_EQ(set_words(x.native_address(), 7, 2, reinterpret_cast<void*>(device.native().queue)), 0);
  EXPECT_EQ(x.read(), (Words{7, 7}));
}

[[noreturn]] void exit_after_a_stray_store(const Device& device) {
  const Kernel stray = device.kernel(R"(
    var<storage, read_write> x: array<vec4u>;
    @compute @workgroup_size(1) fn main() { x[x[0].x] = vec4u(1); })",
                                     {.unchecked = {"x"}});
  stray.run({.groups = 1}, {{"x", device.upload(Words(4, 0x7fffffff))}});
  const bool reported = fails(ErrorCode::device_lost, {"lost"}, [&] { device.wait(); }) &&
                        fails(ErrorCode::device_lost, {"lost"}, [&] { device.allocate(4); });
  std::exit(reported ? 0 : 1);
}

TEST_P(Gpu, AFaultInAnUncheckedKernelIsACatchableLoss) {
  if (GetParam() != "cuda") GTEST_SKIP() << "only CUDA promises to report a fault";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_after_a_stray_store(device), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace weft::test
