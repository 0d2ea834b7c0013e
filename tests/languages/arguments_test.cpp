// What kernels in other languages, and kernels with tables, take and refuse.

#include <gmock/gmock.h>

#include <csignal>

#include "base/file.hpp"
#include "base/isolation.hpp"
#include "support/devices.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"
#include "weft/weft.hpp"

#if WEFT_WITH_CUDA
#include "backends/cuda/driver.hpp"
#include "backends/fake_cuda.hpp"
#include "device/device_state.hpp"
#endif

namespace weft::test {
namespace {

using testing::ElementsAre;
constexpr ErrorCode invalid = ErrorCode::invalid_argument;

constexpr std::string_view table_source = R"(
  struct Cell { value: u32 }
  var<storage, read_write> cells: binding_array<Cell, 3>;
  var<uniform> index: u32;
  @compute @workgroup_size(1) fn main() { cells[index].value += 1; })";

using Tables = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, Tables, every_device(), device_name);

TEST_P(Tables, RefuseWhatDoesNotFitAndStayUsable) {
  const Kernel kernel = device.kernel(table_source);
  const auto a = device.buffer<std::uint32_t>(1), b = device.buffer<std::uint32_t>(1);
  const auto real = device.buffer<float>(1);
  const auto refuses = [&](std::string_view words, Arguments arguments) {
    return fails(invalid, {words}, [&] { kernel.run({.groups = 1}, arguments); });
  };
  EXPECT_EQ(kernel.reflection().bindings[0].array_count, 3);
  EXPECT_TRUE(refuses("'cells': it is missing", {{"index", 0}}));
  EXPECT_TRUE(refuses("it is a table", {{"cells", a}, {"index", 0}}));
  EXPECT_TRUE(refuses("at most 3 buffers, not 4", {{"cells", {a, a, a, a}}, {"index", 0}}));
  EXPECT_TRUE(refuses("'cells[0]': it is missing", {{"cells[1]", a}, {"index", 0}}));
  EXPECT_TRUE(refuses("are missing", {{"cells[4000000000]", a}, {"index", 0}}));
  EXPECT_TRUE(refuses("given twice", {{"cells", {a, b}}, {"cells[1]", a}, {"index", 0}}));
  EXPECT_TRUE(
      refuses("'cells[0]': the buffer's elements are f32", {{"cells", {real}}, {"index", 0}}));
  EXPECT_TRUE(refuses("'index': it is not a table", {{"cells", {a, b}}, {"index", {a, b}}}));

  CommandList list = device.record();
  list.run(kernel, {.groups = 1}, {{"cells", {a, b}}, {"index", 1}});
  EXPECT_TRUE(fails(invalid, {"recorded with 2"}, [&] { list.replay({{"cells", {a, b, a}}}); }));
  list.replay();
  list.replay({{"cells", {b, a}}});
  list.replay();
  EXPECT_EQ(a.read()[0], 2);
  EXPECT_EQ(b.read()[0], 1);
}

TEST_P(Tables, TakeArraysByTheirPlaces) {
  const Array a = zeros({1}, DType::u32), b = zeros({1}, DType::u32);
  device.kernel(table_source).run({.groups = 1}, {{"cells[1]", b}, {"cells[0]", a}, {"index", 1}});
  EXPECT_EQ(a.item<int>(), 0);
  EXPECT_EQ(b.item<int>(), 1);
}

TEST(Table, TheCheckerReportsAnIndexPastIt) {
  const Device device = open_device("check");
  const auto a = device.buffer<std::uint32_t>(1), b = device.buffer<std::uint32_t>(1);
  EXPECT_TRUE(fails(ErrorCode::kernel_fault, {"kernel.wgsl:5:", "out of bounds", "cells"}, [&] {
    device.kernel(table_source).run({.groups = 1}, {{"cells", {a, b}}, {"index", 2}});
    device.wait();
  }));
}

constexpr std::string_view glsl_source = R"(#version 450
  layout(local_size_x = 8, local_size_y = 2) in;
  struct Point { vec3 place; };
  layout(binding = 0) readonly buffer Points { uint count; Point points[]; };
  layout(binding = 1) buffer Sums { float data[]; } sums;
  layout(binding = 2) buffer Idle { float idle[]; };
  layout(push_constant) uniform Push { layout(row_major) mat2x3 turn; float gain; } push;
  shared vec2 tile[10];
  void main() {
    tile[0] = points[count].place.xy;
    sums.data[gl_GlobalInvocationID.x] = tile[0].x * push.gain + push.turn[1].x;
  })";

TEST(Glsl, ReflectionGivesLayoutsUsesAndNames) {
  const Reflection kernel = reflect_source(glsl_source);
  EXPECT_THAT(kernel.workgroup_size, ElementsAre(8, 2, 1));
  EXPECT_EQ(kernel.workgroup_bytes, 80);
  EXPECT_THAT(kernel.unused, ElementsAre("idle"));
  ASSERT_EQ(kernel.bindings.size(), 3);
  const BindingInfo &points = kernel.bindings[0], &sums = kernel.bindings[1];
  EXPECT_EQ(points.name, "Points");
  EXPECT_TRUE(points.reads && !points.writes && !sums.reads && sums.writes);
  EXPECT_EQ(points.layout.parts[1].offset, 16);
  EXPECT_EQ(points.layout.parts[1].stride, 16);
  EXPECT_EQ(sums.layout.type, "array<f32>");
  EXPECT_EQ(sums.binding, 1);
  EXPECT_EQ(kernel.bindings[2].layout.parts[0].count, 3);
  EXPECT_EQ(kernel.bindings[2].layout.parts[1].offset, 24);
}

TEST(Glsl, ReflectionGivesStagesAndTextures) {
  const Reflection stage = reflect_source(R"(#version 450
    layout(set = 1, binding = 2) uniform usampler2DArray layers;
    layout(location = 3) flat in ivec3 place;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(texelFetch(layers, place, 0)); })",
                                          {.file = "paint.frag"});
  EXPECT_EQ(stage.stage, ShaderStage::fragment);
  EXPECT_EQ(stage.bindings.at(0).texture,
            (TextureInfo{.dimension = TextureDimension::d2_array, .scalar = DType::u32}));
  EXPECT_EQ(stage.inputs.at(0).type, "vec3<i32>");
  EXPECT_EQ(stage.inputs.at(0).interpolation, Interpolation::flat);
  EXPECT_EQ(stage.outputs.at(0).name, "colour");
}

using OnVulkan = OnDevice;
INSTANTIATE_TEST_SUITE_P(On, OnVulkan, testing::Values("vulkan"), device_name);

TEST_P(OnVulkan, GlslRefusesWhatADescriptorCannotTake) {
  const Kernel kernel = device.kernel(glsl_source);
  const RawBuffer points = device.allocate(32), push = device.allocate(32);
  const auto sums = device.buffer<float>(8);
  EXPECT_TRUE(fails(invalid, {"'push': it takes a value"}, [&] {
    kernel.run({.groups = 1}, {{"Points", points}, {"sums", sums}, {"push", push}});
  }));
  const auto run = [&](const RawBuffer& target) {
    kernel.run({.groups = 1}, {{"Points", points},
                               {"data", target},
                               {"Idle", push},
                               {"turn", {0, 5, 0, 0, 0, 0}},
                               {"gain", 1}});
  };
  if (kernel.reflection().bindings[1].alignment > 4) {
    EXPECT_TRUE(fails(invalid, {"must be aligned"}, [&] { run(sums.slice(1, 2)); }));
  }
  run(sums.slice(0, 4));
  EXPECT_THAT(sums.read(), ElementsAre(5, 5, 5, 5, 0, 0, 0, 0));
}

TEST_P(OnVulkan, GlslFollowsItsIncludes) {
  const ScratchFolder folder;
  const auto x = device.buffer<int>(1);
  for (const int value : {1, 2}) {
    write_file(folder / "part.glsl", "const int value = " + std::to_string(value) + ";\n");
    device
        .kernel("#include \"part.glsl\"\nbuffer X { int x; };\nvoid main() { x = value; }",
                {.file = folder / "k.comp"})
        .run({.groups = 1}, {{"x", x}});
    EXPECT_EQ(x.read()[0], value);
  }
}

TEST(Isolation, ACrashOrAnErrorOfTheWorkIsReported) {
  EXPECT_EQ(run_isolated([] { return std::string(1 << 20, 'x'); }, 5).result.size(), 1 << 20);
  EXPECT_EQ(run_isolated([] { return std::to_string(std::raise(SIGSEGV)); }, 5).failure, "crashed");
  EXPECT_EQ(run_isolated([] { return std::to_string(std::raise(SIGXCPU)); }, 5).failure,
            "exceeded the limit of 5 s");
  EXPECT_TRUE(fails(ErrorCode::io, {"told"}, [] {
    run_isolated([]() -> std::string { throw Error(ErrorCode::io, "told"); }, 5);
  }));
}

#if WEFT_WITH_CUDA

// With the real NVRTC and a fake driver.
class NativeCuda : public testing::Test {
 protected:
  void SetUp() override {
    try {
      driver = cuda::make_driver(api);
    } catch (const Error& error) {
      GTEST_SKIP() << error.what();
    }
    device = detail::adopt_device(driver->adapters().at(0), driver->open(0));
  }

  ScratchVariable no_cache{"WEFT_CACHE", "off"};
  cuda::Api api = fake_cuda_api();
  std::unique_ptr<hal::Driver> driver;
  Device device;
};

TEST_F(NativeCuda, ParametersGetTheirNamesFromTheTextAndTheirTypesFromTheCompiler) {
  const Kernel kernel = device.kernel(R"(
    #include <stdint.h>
    #define T float
    typedef int16_t Small;
    // __global__ void commented_out() {}
    __global__ void __launch_bounds__(2 * 48) mix(const T* __restrict__ in, void* raw, Small n = 1, float2 pair = {1, 2}) {
      *static_cast<T*>(raw) = in[n] + pair.y;
    })",
                                      {.file = "mix.cu"});
  std::vector<std::string> seen;
  for (const BindingInfo& binding : kernel.reflection().bindings) {
    seen.push_back(binding.name + (binding.writes ? " writes " : " ") + binding.layout.type);
  }
  EXPECT_THAT(seen, ElementsAre("in array<f32>", "raw writes buffer", "n i16", "pair vec2<f32>"));

  FakeCuda& fake = fake_cuda();
  fake.parameter_sizes = {8, 8, 2, 8};
  const auto x = device.buffer<float>(4);
  const auto run = [&](const Grid& grid, const Argument& n) {
    kernel.run(grid, {{"in", x}, {"raw", x.slice(1, 1)}, n, {"pair", {0, 2}}});
  };
  run({.threads = 97}, {"n", 7});
  ASSERT_EQ(fake.launches.size(), 1);
  EXPECT_THAT(fake.launches[0].grid, ElementsAre(2, 1, 1));
  EXPECT_THAT(fake.launches[0].block, ElementsAre(96, 1, 1));
  EXPECT_THAT(fake.launches[0].parameters,
              ElementsAre(x.native_address(), x.native_address() + 4, 7, 0x4000000000000000));
  EXPECT_TRUE(fails(invalid, {"does not fit i16"}, [&] { run({.groups = 1}, {"n", 70000}); }));
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"cannot be split"},
                    [&] { run({.groups = {1, 70000}}, {"n", 1}); }));
}

TEST_F(NativeCuda, FaultsAreNamed) {
  const auto refuses = [&](ErrorCode code, std::string_view words, std::string_view source,
                           KernelOptions options = {}) {
    options.language = Language::cuda;
    return fails(code, {words}, [&] { device.kernel(source, options); });
  };
  const ErrorCode faulty = ErrorCode::invalid_source;
  EXPECT_TRUE(refuses(faulty, "kernel.cu:2:8: error: identifier \"y\" is undefined",
                      "__global__ void k(int* x) {\n  *x = y;\n}"));
  EXPECT_TRUE(refuses(faulty, "there is no kernel", "__device__ void f() {}"));
  EXPECT_TRUE(
      refuses(invalid, "name one of a, b", "__global__ void a() {} __global__ void b() {}"));
  EXPECT_TRUE(
      refuses(invalid, "'shared_bytes'",
              "__global__ void k(int* x) { extern __shared__ int t[]; t[*x] = 1; *x = *t; }"));
  EXPECT_TRUE(refuses(ErrorCode::limit_exceeded, "2048 invocations", "__global__ void k() {}",
                      {.block_size = {1024, 2}}));
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"is GLSL", "only on vulkan"},
                    [&] { device.kernel(glsl_source); }));
}

#endif

}  // namespace
}  // namespace weft::test
