#include <memory_resource>
#include <thread>

#include "backends/cuda/driver.hpp"
#include "backends/cuda/program.hpp"
#include "backends/fake_cuda.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "device/device_state.hpp"
#include "support/errors.hpp"
#include "support/heap.hpp"
#include "support/scratch.hpp"
#include "weft/external.hpp"

// The CUDA back end with the real NVRTC and a fake driver, so with no GPU.

namespace weft::test {
namespace {

using Values = std::vector<std::uint64_t>;
using Size = std::array<unsigned, 3>;

constexpr const char* source = R"(
  var<storage, read_write> x: array<u32>;
  var<uniform> amount: u32;
  @compute @workgroup_size(32, 2) fn add(@builtin(global_invocation_id) id: vec3u) {
    x[id.x + id.y] += amount;
  })";

class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    try {
      driver = cuda::make_driver(api);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
    device = open();
    x = device.buffer<std::uint32_t>(10);
    fake.parameter_sizes = {8, 4, 4};
  }
  Device open() { return detail::adopt_device(driver->adapters().at(0), driver->open(0)); }

  ScratchFolder folder;
  ScratchVariable on{"WEFT_CACHE", ""}, cache{"WEFT_CACHE_DIR", folder.path()};
  cuda::Api api = fake_cuda_api();
  FakeCuda& fake = fake_cuda();
  std::unique_ptr<hal::Driver> driver;
  Device device;
  Buffer<std::uint32_t> x;
};

TEST_F(Cuda, ADispatchIsOneLaunchAndNothingElse) {
  const Kernel add = device.kernel(source);
  EXPECT_EQ(fake.image, "\177ELF");
  add.run({.threads = {33, 6}}, {{"amount", 7}, {"x", x.slice(2, 5)}});
  ASSERT_EQ(fake.launches.size(), 1);
  EXPECT_EQ(fake.launches[0].grid, (Size{2, 3, 1}));
  EXPECT_EQ(fake.launches[0].block, (Size{32, 2, 1}));
  EXPECT_EQ(fake.launches[0].parameters, (Values{x.native_address() + 8, 5, 7}));
  EXPECT_EQ(fake.events_recorded, 0);
  EXPECT_EQ(fake.context_switches, 1);
}

TEST_F(Cuda, DispatchingAndReplayingAllocateNothing) {
  if (!test::counts_allocations) GTEST_SKIP() << "allocations are not counted";
  const Kernel add = device.kernel(source);
  CommandList list = device.record();
  fake.keeps_launches = false;
  add.run({.groups = 1}, {{"x", x}, {"amount", 1}});
  list.fill(x, {});
  list.replay();
  const std::size_t before = test::heap_allocations;
  ASSERT_GT(before, 0);
  // A dispatch that outgrew its room on the stack would turn to this.
  std::pmr::memory_resource* usual =
      std::pmr::set_default_resource(std::pmr::null_memory_resource());
  EXPECT_NO_THROW(add.run({.groups = 1}, {{"x", x}, {"amount", 2}}));
  std::pmr::set_default_resource(usual);
  list.replay();
  EXPECT_EQ(test::heap_allocations, before);
}

TEST_F(Cuda, SharedMemoryIsUsedInOrderWithItsStream) {
  using Steps = std::vector<std::string>;
  const std::string own = std::to_string(device.native().queue);
  const auto steps_of_a_fill = [&](const RawBuffer& buffer) {
    fake.keeps_ordering = true;
    fake.ordering.clear();
    buffer.fill_bytes({});
    return fake.ordering;
  };
  const auto in_order_with = [&](const std::string& other) {
    return Steps{"record on " + other, own + " waits", "fill on " + own, "record on " + own,
                 other + " waits"};
  };
  std::uint32_t memory = 0;
  void* const stream = reinterpret_cast<void*>(7);
  EXPECT_EQ(steps_of_a_fill(import_buffer(device, &memory, 4, stream)), in_order_with("7"));

  ExternalMemory exported = export_memory(Array(x), {.stream = nullptr});
  EXPECT_EQ(steps_of_a_fill(x), in_order_with("1"));
  exported = {};
  EXPECT_EQ(steps_of_a_fill(x), (Steps{"record on 1", own + " waits", "fill on " + own}));
  export_memory(Array(x), {.stream = stream});
  EXPECT_EQ(fake.ordering.back(), "7 waits");
  EXPECT_EQ(steps_of_a_fill(x), (Steps{"all streams", "fill on " + own}));
  EXPECT_EQ(steps_of_a_fill(x), Steps{"fill on " + own});
}

TEST_F(Cuda, ASplitGridPassesItsPlaceAndAUniformBufferItsAddress) {
  fake.parameter_sizes = {8, 4, 8, 8};
  const RawBuffer amount = device.allocate(4);
  device.kernel(source).run({.groups = {1, 70000}}, {{"x", x}, {"amount", amount}});
  ASSERT_EQ(fake.launches.size(), 2);
  EXPECT_EQ(fake.launches[1].grid, (Size{1, 70000 - 65535, 1}));
  EXPECT_EQ(fake.launches[1].parameters,
            (Values{x.native_address(), 10, amount.native_address(), 65535ULL << 32}));
}

TEST_F(Cuda, ReplayUpdatesOneGraph) {
  CommandList list = device.record();
  for (int i = 0; i < 2; ++i)
    list.run(device.kernel(source), {.groups = 1}, {{"x", x}, {"amount", i}});
  list.replay();
  list.set(1, {{"amount", 9}});
  list.replay();
  Values amounts;
  for (const SeenLaunch& launch : fake.launches) amounts.push_back(launch.parameters.at(2));
  EXPECT_EQ(amounts, (Values{0, 1, 0, 9}));
  list = {};
  EXPECT_EQ(fake.graphs_alive, 1);
  device.wait();
  EXPECT_EQ(fake.graphs_alive, 0);
}

TEST_F(Cuda, AKernelFromDiskLaunchesAsItDidWhenCompiled) {
  const char* large = R"(
    var<workgroup> tile: array<u32, 16000>;
    var<storage, read_write> x: array<u32>;
    @compute @workgroup_size(8) fn main() { tile[x[0]] = 1; workgroupBarrier(); x[1] = tile[x[2]]; })";
  device.kernel(large);
  fake = {};
  const Device again = open();
  again.kernel(large).run({.groups = 1}, {{"x", again.allocate(16)}});
  EXPECT_EQ(again.statistics().kernels_compiled, 0);
  EXPECT_EQ(fake.image, "\177ELF");
  EXPECT_EQ(fake.dynamic_shared_bytes, 64000);
  EXPECT_EQ(fake.launches.at(0).shared_bytes, 64000);
  EXPECT_EQ(fake.launches.at(0).block, (Size{8, 1, 1}));
}

TEST_F(Cuda, AnyThreadWorksAndKeepsItsOwnContext) {
  const std::vector<std::uint32_t> values(10, 3);
  std::jthread([&] {
    auto* const own = reinterpret_cast<cuda::ContextHandle>(0x200);
    api.context_set(own);
    for (int i = 0; i < 20; ++i) {
      x.write(values);
      EXPECT_EQ(x.read(), values);
    }
    EXPECT_EQ(device.timestamp().milliseconds_since(device.timestamp()), 1.5);
    device.trim();
    cuda::ContextHandle after = nullptr;
    api.context_get(&after);
    EXPECT_EQ(after, own);
  }).join();
  EXPECT_LT(fake.events_made, 5);
}

TEST_F(Cuda, OnlyAStickyErrorLosesTheDevice) {
  EXPECT_TRUE(fails(ErrorCode::out_of_memory, {}, [&] { device.allocate(2ULL << 30); }));
  fake.failure = cuda::error_out_of_resources;
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"fake failure"}, [&] { x.fill_bytes({}); }));
  fake.failure = 700;
  EXPECT_TRUE(fails(ErrorCode::device_lost, {"CUDA_ERROR_FAKE"}, [&] { device.wait(); }));
  fake.failure = cuda::success;
  EXPECT_TRUE(fails(ErrorCode::device_lost, {"CUDA_ERROR_FAKE"}, [&] { x.read(); }));
}

TEST_F(Cuda, AForkedChildHasNoAdapters) {
  EXPECT_TRUE(holds_in_child(
      [&] { return fails(ErrorCode::unsupported, {"forked"}, [&] { driver->adapters(); }); }));
}

TEST_F(Cuda, EveryVariantCompilesAndALaterGpuGetsPtx) {
  const cuda::Nvrtc nvrtc;
  const auto image = [&](const hal::ProgramOptions& options, int architecture) {
    return cuda::compile(nvrtc, *wgsl::translate({"add.wgsl", source}), options, architecture)
        .image;
  };
  const std::string all = image({.variant = {true, true, true, 2}, .fast_math = true}, 90);
  EXPECT_TRUE(all.starts_with("\177ELF"));
  EXPECT_NE(all.find("add.wgsl"), all.npos) << "profilers need the line table";
  EXPECT_NE(image({}, 990).find(".entry"), all.npos);
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"sm_20"}, [&] { image({}, 20); }));
}

TEST(Nvrtc, OneThatIsNamedAndMissingIsNotReplaced) {
  const ScratchVariable name("WEFT_NVRTC", "/absent/libnvrtc.so");
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"WEFT_NVRTC", "/absent"}, [] { cuda::Nvrtc(); }));
}

}  // namespace
}  // namespace weft::test
