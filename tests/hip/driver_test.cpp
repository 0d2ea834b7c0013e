#include <array>
#include <cstdint>
#include <vector>

#include "backends/hip/hiprtc.hpp"
#include "hip/fake_runtime.hpp"
#include "support/errors.hpp"
#include "weft/compile.hpp"
#include "weft/external.hpp"

// What HIP does not share with CUDA, whose tests have the rest.

namespace weft::test {
namespace {

using Values = std::vector<std::uint64_t>;
using Size = std::array<unsigned, 3>;

constexpr const char* source = R"(
  var<storage, read_write> x: array<u32>;
  var<uniform> amount: u32;
  @compute @workgroup_size(32, 2) fn add(@builtin(global_invocation_id) id: vec3u) {
    x[id.x + id.y] += subgroupAdd(u32(exp(f32(amount))));
  })";

class Hip : public OnFakeHip {
 protected:
  void SetUp() override {
    open("gfx90a:sramecc+:xnack-");
    if (!device) return;
    x = device.buffer<std::uint32_t>(10);
    fake.parameter_sizes = {8, 4, 4};
  }

  FakeHip& fake = fake_hip();
  Buffer<std::uint32_t> x;
};

TEST_F(Hip, DescribesItsGpu) {
  const AdapterInfo& info = device.info();
  EXPECT_EQ(info.driver, "HIP 6.3.42134");
  EXPECT_EQ(info.subgroup_size, 64U);
  EXPECT_EQ(info.limits.dispatch_groups, (Size{(1U << 22) - 1, 65535, 65535}));
  EXPECT_EQ(device.native().device, 1U);
}

TEST_F(Hip, RunsOnItsOwnGpuAndLeavesTheThreadsAsItWas) {
  device.kernel(source).run({.threads = {33, 6}}, {{"amount", 7}, {"x", x.slice(2, 5)}});
  ASSERT_EQ(fake.launches.size(), 1U);
  EXPECT_EQ(fake.launches[0].grid, (Size{2, 3, 1}));
  EXPECT_EQ(fake.launches[0].block, (Size{32, 2, 1}));
  EXPECT_EQ(fake.launches[0].parameters, (Values{x.native_address() + 8, 5, 7}));
  EXPECT_EQ(fake.launches[0].device, 1);
  int current = -1;
  runtime.hipGetDevice(&current);
  EXPECT_EQ(current, 0);
}

TEST_F(Hip, MovesMemory) {
  const std::vector<std::uint32_t> values(10, 3);
  x.write(values);
  EXPECT_EQ(x.read(), values);
}

TEST_F(Hip, UpdatesAGraphInAmdsLayout) {
  CommandList list = device.record();
  for (int i = 0; i < 2; ++i) {
    list.run(device.kernel(source), {.groups = {4, 5, 6}}, {{"x", x}, {"amount", i}});
  }
  list.replay();
  list.set(1, {{"amount", 9}});
  list.replay();
  ASSERT_EQ(fake.launches.size(), 4U);
  EXPECT_EQ(fake.launches[3].grid, (Size{4, 5, 6}));
  EXPECT_EQ(fake.launches[3].block, (Size{32, 2, 1}));
  EXPECT_EQ(fake.launches[3].parameters, (Values{x.native_address(), 10, 9}));
}

TEST_F(Hip, CallsTheDefaultStreamNull) {
  wait_for_stream(device, nullptr);
  EXPECT_EQ(fake.recorded, std::vector<hip::StreamHandle>{nullptr});
}

TEST_F(Hip, AFaultLosesTheDeviceInHipsWords) {
  fake.failure = 700;
  EXPECT_TRUE(fails(ErrorCode::device_lost, {"HIP failed", "hipErrorFake"},
                    [&] { device.kernel(source).run({.groups = 1}, {{"x", x}, {"amount", 1}}); }));
}

TEST_F(Hip, OneExportedTextCompilesForEitherWavefrontWithOrWithoutHeaders) {
  const hip::Hiprtc hiprtc;
  const std::string text = compile_source(source, Target::hip);
  EXPECT_TRUE(hiprtc.compile(text, "gfx942", false, true).starts_with("\177ELF"));
  EXPECT_TRUE(hiprtc.compile(text, "gfx1100", true, false).starts_with("\177ELF"));
  EXPECT_TRUE(fails(ErrorCode::internal, {"hiprtc refused", "nonsense"},
                    [&] { hiprtc.compile("nonsense", "gfx942", false, false); }));
}

TEST_F(Hip, TheRuntimeBesideHiprtcHasEveryFunction) {
  EXPECT_NO_THROW(hip::bind_runtime(hip::load_rocm_library("amdhip64")));
}

TEST(HipLibraries, AMissingOneIsAnErrorThatSaysWhereItWasSought) {
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"libabsent.so.7", "ROCM_PATH"},
                    [] { hip::load_rocm_library("absent"); }));
}

}  // namespace
}  // namespace weft::test
