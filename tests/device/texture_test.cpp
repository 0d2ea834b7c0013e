// What textures compute is in the conformance suite. These are their errors and their lifetimes.

#include "weft/texture.hpp"

#include <numeric>
#include <string>
#include <utility>

#include "device/fake_device.hpp"
#include "support/errors.hpp"

namespace weft {
namespace {

using enum TextureDimension;
using test::fails;
using test::Words;

constexpr ErrorCode invalid = ErrorCode::invalid_argument;

/// Copies one texture to another, adding `amount`.
constexpr const char* add_source = R"(
  var source: texture_2d<u32>;
  var sum: texture_storage_2d<r32uint, write>;
  var<uniform> amount: u32;
  @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
    textureStore(sum, id.xy, textureLoad(source, id.xy, 0) + amount);
  })";

using Textures = test::OnAny;
INSTANTIATE_TEST_SUITE_P(On, Textures, test::real_and_fake_devices(), test::device_name);

TEST_P(Textures, StartAsZerosInMemoryThatWasUsed) {
  for (int round = 0; round < 2; ++round) {
    const Texture texture = device.texture({Format::r32uint, 8, 8, 1, d2, all_levels});
    EXPECT_EQ(texture.read<std::uint32_t>(), Words(64));
    EXPECT_EQ(texture.level(3).read<std::uint32_t>(), Words(1));
    texture.write(Words(64, 7));
    texture.level(3).write(Words{7});
  }
}

TEST_P(Textures, OutliveTheirHandlesAndOrderCopiesAndKernels) {
  // More workgroups than the fake device takes in one dispatch.
  constexpr std::uint32_t width = 70, height = 6;
  const Kernel add = device.kernel(add_source);
  Words words(width * height);
  std::iota(words.begin(), words.end(), 0);
  Texture latest = device.texture({Format::r32uint, width, height});
  latest.copy_from(device.upload(words));
  for (int step = 0; step < 4; ++step) {
    const Texture sum = device.texture(latest.options());
    add.run({.groups = {width, height}}, {{"source", latest}, {"sum", sum}, {"amount", 25}});
    latest = device.texture(sum.options());
    latest.copy_from(sum);
  }
  const auto result = device.buffer<std::uint32_t>(words.size());
  std::exchange(latest, {}).copy_to(result);
  std::iota(words.begin(), words.end(), 100);
  EXPECT_EQ(result.read(), words);
}

TEST_P(Textures, EachMipLevelWaitsForTheOneBefore) {
  const Texture texture = device.texture({Format::r8unorm, 8, 8, 1, d2, all_levels});
  texture.write(std::vector<std::uint8_t>(64, 200));
  texture.make_mips();
  EXPECT_EQ(texture.level(3).read(), std::vector<std::uint8_t>{200});
}

TEST_P(Textures, AKernelWithMessagesTakesThem) {
  const Texture texture = device.texture({Format::r32uint});
  texture.write(Words{41});
  const Kernel kernel = device.kernel(R"(
    var picture: texture_2d<u32>;
    @compute @workgroup_size(1) fn main() {
      let texel = textureLoad(picture, vec2(0), 0).x;
      assert(texel == 0, "the texel is {}", texel);
    })");
  EXPECT_TRUE(fails(ErrorCode::kernel_fault, {"the texel is 41"}, [&] {
    kernel.run({.groups = 1}, {{"picture", texture}});
    device.wait();
  }));
}

TEST_P(Textures, GoWithATableALargeUniformAndAnIndirectGrid) {
  const Texture texture = device.texture({Format::r32uint, 2});
  texture.write(Words{10, 20});
  const auto first = device.buffer<std::uint32_t>(1), second = device.buffer<std::uint32_t>(1);
  Words large(4096);
  large.back() = 3;
  device
      .kernel(R"(
        var<storage, read_write> rows: binding_array<array<u32>>;
        var picture: texture_2d<u32>;
        var<uniform> large: array<vec4u, 1024>;
        override last = 1023;
        @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {
          rows[id.x][0] = textureLoad(picture, id.xy, 0).x + large[last].w;
        })")
      .run_indirect(device.upload(Words{2, 1, 1}), {{"rows", {first, second}},
                                                    {"picture", texture},
                                                    {"large", std::as_bytes(std::span(large))}});
  EXPECT_EQ(first.read(), Words{13});
  EXPECT_EQ(second.read(), Words{23});
}

TEST_P(Textures, AShapeThatCannotBeIsRefused) {
  const auto refuses = [&](ErrorCode code, std::string_view words, TextureOptions options) {
    options.label = "sky";
    return fails(code, {"'sky'", words}, [&] { device.texture(options); });
  };
  EXPECT_TRUE(refuses(invalid, "no format", {Format::none}));
  EXPECT_TRUE(refuses(invalid, "no size can be 0", {.width = 0}));
  EXPECT_TRUE(refuses(invalid, "d2_array", {.depth = 2}));
  EXPECT_TRUE(refuses(invalid, "square", {Format::r8unorm, 4, 2, 6, cube}));
  EXPECT_TRUE(refuses(invalid, "6 layers", {Format::r8unorm, 4, 4, 5, cube}));
  EXPECT_TRUE(refuses(invalid, "allows 3", {.width = 7, .levels = 4}));
  EXPECT_TRUE(refuses(invalid, "depth format", {Format::depth32float, 2, 2, 2, d3}));
  EXPECT_TRUE(refuses(ErrorCode::limit_exceeded, "limit", {.width = 1 << 20}));
  EXPECT_TRUE(
      fails(ErrorCode::unsupported, {"3 samples"}, [&] { device.texture({.samples = 3}); }));
  EXPECT_TRUE(
      fails(invalid, {"from 2 to 1"}, [&] { device.sampler({.min_level = 2, .max_level = 1}); }));
  EXPECT_TRUE(fails(invalid, {"no texture"}, [] { Texture().read(); }));
}

TEST_P(Textures, ABadViewOrCopyIsRefusedAndChangesNothing) {
  const Texture texture = device.texture({Format::r32uint, 4, 2, 1, d2, 2, 1, "sky"});
  texture.write(Words(8, 3));
  EXPECT_TRUE(fails(invalid, {"'sky'", "2 levels"}, [&] { texture.level(2); }));
  EXPECT_TRUE(fails(invalid, {"'sky'", "1 layers"}, [&] { texture.layer(1); }));
  EXPECT_TRUE(fails(invalid, {"texture_cube"}, [&] { texture.view({.dimension = cube}); }));
  EXPECT_TRUE(fails(invalid, {"no stencil"}, [&] { texture.view({.stencil = true}); }));
  EXPECT_TRUE(fails(invalid, {"32 bytes, not 28"}, [&] { texture.write(Words(7)); }));
  EXPECT_TRUE(fails(invalid, {"ends at 5 along x"},
                    [&] { texture.write(Words(4), {.x = 3, .width = 2}); }));
  EXPECT_TRUE(fails(invalid, {"overlaps"},
                    [&] { texture.copy_from(texture, {.width = 2}, {.x = 1, .width = 2}); }));
  EXPECT_TRUE(fails(invalid, {"rgba8unorm", "r32uint"},
                    [&] { texture.copy_from(device.texture({.width = 4, .height = 2})); }));
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"cannot filter"}, [&] { texture.make_mips(); }));
  EXPECT_EQ(texture.read<std::uint32_t>(), Words(8, 3));
}

TEST_P(Textures, ATextureThatDoesNotSuitItsVariableIsNamed) {
  const Kernel add = device.kernel(add_source);
  const Texture source = device.texture({Format::r32uint}), sum = device.texture({Format::r32uint});
  const auto run = [&](const Texture& from, const Texture& to) {
    add.run({.groups = 1}, {{"source", from}, {"sum", to}, {"amount", 2}});
  };
  EXPECT_TRUE(fails(invalid, {"'source'", "rgba8unorm"}, [&] { run(device.texture({}), sum); }));
  EXPECT_TRUE(fails(invalid, {"'sum'", "rg32uint"},
                    [&] { run(source, device.texture({Format::rg32uint})); }));
  EXPECT_TRUE(fails(invalid, {"'source'", "texture_2d_array"},
                    [&] { run(source.view({.dimension = d2_array}), sum); }));
  EXPECT_TRUE(fails(invalid, {"'sum'", "2 levels"},
                    [&] { run(source, device.texture({Format::r32uint, 2, 2, 1, d2, 2})); }));
  EXPECT_TRUE(fails(invalid, {"'source'", "'sum'"}, [&] { run(sum, sum); }));
  const Device other = open_device(GetParam() == "check" ? "cpu" : "check");
  EXPECT_TRUE(fails(invalid, {"'source'", other.info().id},
                    [&] { run(other.texture({Format::r32uint}), sum); }));
  EXPECT_TRUE(fails(invalid, {"'source'"}, [&] {
    add.run({.groups = 1}, {{"source", device.allocate(4)}, {"sum", sum}, {"amount", 2}});
  }));
  run(source, sum);
  EXPECT_EQ(sum.read<std::uint32_t>(), Words{2});
}

using PlainTextures = test::OnFake;

TEST_F(PlainTextures, TooManyForOneDispatchAreAnError) {
  std::string source, body;
  for (int i = 0; i < 12; ++i) {
    source += "var t" + std::to_string(i) + ": texture_2d<f32>;";
    body += "sum += textureLoad(t" + std::to_string(i) + ", vec2(0), 0);";
  }
  source += "var<storage, read_write> sum: vec4f; @compute @workgroup_size(1) fn main() {";
  EXPECT_TRUE(fails(ErrorCode::limit_exceeded, {"12 of them textures"},
                    [&] { device.kernel(source + body + "}"); }));
}

TEST_F(PlainTextures, AStageOfAPipelineIsNoKernel) {
  EXPECT_TRUE(fails(ErrorCode::unsupported, {"'shade' is a fragment shader"}, [&] {
    device.kernel("@fragment fn shade() -> @location(0) vec4f { return vec4(1); }");
  }));
}

TEST(Checker, NamesATexelThatDoesNotExist) {
  const Device device = open_device("check");
  const Texture source = device.texture({Format::r32uint, 2});
  const Texture sum = device.texture({Format::r32uint, 3});
  EXPECT_TRUE(fails(ErrorCode::kernel_fault, {"add.wgsl:6", "out of bounds in 'source'"}, [&] {
    device.kernel(add_source, {.file = "add.wgsl"})
        .run({.groups = 3}, {{"source", source}, {"sum", sum}, {"amount", 2}});
    device.wait();
  }));
}

}  // namespace
}  // namespace weft
