#include <algorithm>
#include <thread>

#include "device/fake_device.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "weft/notice.hpp"

namespace weft::test {
namespace {

constexpr ErrorCode not_found = ErrorCode::device_not_found;

TEST(Adapters, EachOpensUnderItsIdAndEachOtherBackEndHasAReason) {
  std::vector<Backend> seen;
  for (const AdapterInfo& adapter : adapters()) {
    if (adapter.id.ends_with(":0")) seen.push_back(adapter.backend);
    EXPECT_EQ(open_device(adapter.id).info().name, adapter.name);
    EXPECT_GT(adapter.memory_bytes, 0);
  }
  for (const AbsentBackend& absent : absent_backends()) {
    seen.push_back(absent.backend);
    EXPECT_TRUE(fails(not_found, {absent.reason}, [&] { open_device(name_of(absent.backend)); }));
  }
  std::sort(seen.begin(), seen.end());
  EXPECT_EQ(std::unique(seen.begin(), seen.end()) - seen.begin(), 8);
  EXPECT_EQ(seen.size(), 8);
}

TEST(Adapters, OneThatIsNotThereIsNeverReplaced) {
  EXPECT_EQ(open_device("cpu"), open_device("cpu:0"));
  EXPECT_NE(open_device("cpu"), open_device("check"));
  for (const char* id : {"cpu:1", "cpu:", "cpu:-1", "cpu:0x", "gpu", ""}) {
    EXPECT_TRUE(fails(not_found, {id}, [&] { open_device(id); }));
  }
}

TEST(Adapters, AreChosenByPreference) {
  EXPECT_EQ(choose_device(), open_device("auto"));
  EXPECT_NE(choose_device({.kind = DeviceKind::software}).info().id, "check:0");
  EXPECT_EQ(choose_device({.kind = DeviceKind::cpu}).info().id, "cpu:0");
  EXPECT_EQ(choose_device({.backends = {Backend::metal, Backend::check}}).info().id, "check:0");
  EXPECT_TRUE(fails(not_found, {"memory"}, [] { choose_device({.memory_bytes = 1ULL << 60}); }));
}

/// For tests that need a process in which nothing has been opened yet.
class FreshProcess : public testing::Test {
 protected:
  void SetUp() override { GTEST_FLAG_SET(death_test_style, "threadsafe"); }
};

[[noreturn]] void exit_with_count_of_notices() {
  int count = 0;
  set_notice_handler([&](std::string_view text) { count += text.find("CPU") != text.npos; });
  open_device("auto");
  open_device("auto");
  std::exit(count);
}

TEST_F(FreshProcess, AutoSaysOnceThatItUsesTheCpu) {
  const ScratchVariable no_cuda("CUDA_VISIBLE_DEVICES", "-1"), no_hip("HIP_VISIBLE_DEVICES", "-1");
  const ScratchVariable no_vulkan("VK_DRIVER_FILES", "none"), no_opencl("OCL_ICD_VENDORS", "none");
  EXPECT_EXIT(exit_with_count_of_notices(), testing::ExitedWithCode(1), "");
}

TEST_F(FreshProcess, TheEnvironmentNamesTheDefaultDevice) {
  const ScratchVariable name("WEFT_DEVICE", "check");
  EXPECT_EXIT(std::exit(default_device().info().id == "check:0"), testing::ExitedWithCode(1), "");
}

/// Made before any device is opened, and so destroyed after anything that a device would have.
struct Globals {
  ~Globals() {
    try {
      if (buffer) list.replay();
    } catch (const Error& error) {
      // A GPU's driver may have shut down by now.
      if (error.code() != ErrorCode::device_lost) std::abort();
    }
  }
  Buffer<std::uint32_t> buffer;
  CommandList list;
  Timestamp timestamp;
  std::optional<Future<Words>> future;
} globals;

[[noreturn]] void exit_with_globals(const Device& device) {
  globals.buffer = device.upload(Words{1});
  globals.list = device.record();
  globals.list.run(device.kernel(add_source), {.threads = 1},
                   {{"x", globals.buffer}, {"amount", 1}});
  globals.list.replay();
  globals.timestamp = device.timestamp();
  globals.future = globals.buffer.read_async();
  std::exit(0);
}

using Devices = OnAny;
INSTANTIATE_TEST_SUITE_P(On, Devices, real_and_fake_devices(), device_name);

TEST_P(Devices, GlobalsThatOutliveMainExitCleanly) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(exit_with_globals(device), testing::ExitedWithCode(0), "");
}

TEST_P(Devices, AForkedChildGetsAnErrorAndTheParentIsUnharmed) {
  auto x = device.upload(Words{1});
  const Kernel add = device.kernel(add_source);
  CommandList list = device.record();
  list.run(add, {.threads = 1}, {{"x", x}, {"amount", 1}});
  list.replay();
  const Future<void> future = device.finished();
  EXPECT_TRUE(holds_in_child([&] {
    const auto refused = [](auto use) { return fails(ErrorCode::device_lost, {"fork"}, use); };
    const bool all = refused([&] { x.read(); }) && refused([&] { device.allocate(4); }) &&
                     refused([&] { device.kernel(twice_source); }) &&
                     refused([&] { list.replay(); }) && refused([&] { future.get(); }) &&
                     refused([&] { add.run({.threads = 1}, {{"x", x}, {"amount", 1}}); });
    list = {};
    x = {};
    return all && open_device("cpu").upload(Words{3}).read() == Words{3};
  }));
  list.replay();
  EXPECT_EQ(x.read(), Words{3});
}

TEST_P(Devices, SeveralThreadsGetTheResultsOfASerialRun) {
  const auto shared = device.buffer<std::uint32_t>(8);
  const auto work = [&](std::uint32_t thread) {
    for (std::uint32_t round = 0; round < 50; ++round) {
      const Kernel add = device.kernel(add_source);
      const auto own = device.upload(Words(100 + round, thread));
      CommandList list = device.record();
      list.run(add, {.threads = own.size()}, {{"x", own}, {"amount", round}});
      list.replay();
      add.run({.threads = 8}, {{"x", shared}, {"amount", 1}});
      EXPECT_EQ(round % 2 ? own.read() : own.read_async().get(), Words(own.size(), thread + round));
    }
  };
  {
    std::vector<std::jthread> threads(4);
    for (std::uint32_t i = 0; i < threads.size(); ++i) threads[i] = std::jthread(work, i);
  }
  EXPECT_EQ(shared.read(), Words(8, 200));
}

TEST(Handles, EmptyOnesAreErrors) {
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails(invalid, {"no device"}, [] { Device().allocate(1); }));
  EXPECT_TRUE(fails(invalid, {"no kernel"}, [] { Kernel().run({.groups = 1}); }));
  EXPECT_TRUE(fails(invalid, {"no command list"}, [] { CommandList().replay(); }));
  EXPECT_TRUE(fails(invalid, {"no timestamp"}, [] { Timestamp().milliseconds_since({}); }));
}

class Queues : public OnFake {
 protected:
  ScratchVariable no_cache{"WEFT_CACHE", "off"};
  Kernel add = device.kernel(add_source), twice = device.kernel(twice_source);
  RawBuffer a = device.allocate(64, {.zeroed = false}), b = device.allocate(64, {.zeroed = false}),
            c = device.allocate(64, {.zeroed = false});
};

TEST_F(Queues, PutBarriersOnlyAtHazardsAndSignalNothingForADispatch) {
  const auto barriers_after = [&](const RawBuffer& source, const RawBuffer& to) {
    twice.run({.threads = 1}, {{"source", source}, {"to", to}});
    return fake->barriers;
  };
  EXPECT_EQ(barriers_after(a, b), 0);
  EXPECT_EQ(barriers_after(a, c), 0) << "read after read";
  EXPECT_EQ(barriers_after(a, c), 1) << "write after write";
  EXPECT_EQ(barriers_after(b, a), 2) << "write after read";
  EXPECT_EQ(barriers_after(a, c), 3) << "read after write";
  EXPECT_EQ(fake->signals, 0);
}

TEST_F(Queues, AResultDoesNotWaitForLaterWork) {
  const auto result = device.upload(Words{1});
  const Future<Words> future = result.read_async();
  add.run({.threads = 1}, {{"x", a}, {"amount", 1}});
  EXPECT_FALSE(future.ready());
  EXPECT_EQ(future.get(), Words{1});
  EXPECT_TRUE(future.ready());
  EXPECT_EQ(result.read(), Words{1});
  EXPECT_EQ(fake->commands_run, 2);
  result.native_address();
  result.read();
  EXPECT_EQ(fake->commands_run, 4) << "others may have queued writes to it";
}

TEST_F(Queues, ABlockingReadWaitsOnlyUpToTheMarkAfterItsResult) {
  const auto result = device.upload(Words{1});
  add.run({.threads = 1}, {{"x", a}, {"amount", 1}});
  EXPECT_EQ(result.read(), Words{1});
  EXPECT_EQ(fake->commands_run, 1);
  EXPECT_EQ(fake->copies_ahead, 1);
}

TEST_F(Queues, ALostDeviceIsAnErrorFromThenOn) {
  const Future<void> future = device.finished();
  fake->lost = true;
  EXPECT_TRUE(future.ready());
  fake->lost = false;
  const auto lost = [](auto use) {
    return fails(ErrorCode::device_lost, {"fake:0", "unplugged"}, use);
  };
  EXPECT_TRUE(lost([&] { future.get(); }));
  EXPECT_TRUE(lost([&] { device.allocate(4); }));
  EXPECT_TRUE(lost([&] { add.run({.threads = 1}, {{"x", a}, {"amount", 1}}); }));
}

TEST_F(Queues, CompileEachVariantOnceWhenItIsNeeded) {
  fake->device_bytes = 1ULL << 40;
  const RawBuffer huge = device.allocate(1ULL << 33, {.zeroed = false});
  fake->variants.clear();
  for (int round = 0; round < 2; ++round) {
    twice.run({.groups = 1}, {{"source", a.slice_bytes(0, 32)}, {"to", a.slice_bytes(32, 32)}});
    twice.run({.groups = 1}, {{"source", huge.slice_bytes(4, huge.size_bytes() - 4)}, {"to", a}});
    EXPECT_EQ(fake->variants.size(), 4 * round);
    twice.run({.groups = 1}, {{"source", a.slice_bytes(0, 36)}, {"to", a.slice_bytes(32, 32)}});
    twice.run({.groups = 1}, {{"source", huge}, {"to", a}});
    twice.run({.groups = {1, 5}}, {{"source", a}, {"to", b}});
    add.run({.groups = 1}, {{"x", a}, {"amount", b}});
  }
  const std::vector<hal::Variant> expected = {
      {.aliased = true}, {.long_arrays = true}, {.split_grid = true}, {.buffer_mask = 2}};
  EXPECT_EQ(fake->variants, expected);
}

TEST_F(Queues, NameAFeatureThatTheDeviceLacks) {
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"f64", "fake:0"}, [&] {
    device.kernel(
        "var<storage, read_write> x: f64; @compute @workgroup_size(1) fn f() { x += x; }");
  }));
}

}  // namespace
}  // namespace weft::test
