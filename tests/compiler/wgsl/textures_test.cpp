#include <string>
#include <vector>

#include "base/format.hpp"
#include "compiler/ir/texture_types.hpp"
#include "compiler/wgsl/shaders.hpp"
#include "compiler/wgsl/sources.hpp"
#include "compiler/wgsl/texture_uses.hpp"
#include "weft/compile.hpp"

namespace weft::wgsl::test {
namespace {

TEST(WgslTextures, EachTypeAndFunctionBecomesItsInstruction) {
  for (const auto& [type, call, instruction] : texture_uses) {
    expect_parts(spirv_of(using_texture(type, call)), {instruction});
  }
}

TEST(WgslTextures, EachTexelFormatCanBeReadAndWritten) {
  for (const std::string_view format : ir::texel_format_names().subspan(1)) {
    const std::string type = formatted("texture_storage_2d<{}, read_write>", format);
    expect_parts(spirv_of(using_texture(type, "textureStore(t, n.xy, textureLoad(t, u.yx))")),
                 {"OpImageRead", "OpImageWrite"});
  }
}

TEST(WgslTextures, RefuseCallsThatTheSpecificationLacks) {
  const auto calling = [](std::string_view type, std::string_view call, std::string_view message) {
    return Refusal{using_texture(type, call), message};
  };
  const std::string_view plain = "texture_2d<f32>";
  expect_refused({
      calling("texture_2d<u32>", "textureSample($t, s, p.xy)", "does not take a texture_2d<u32>"),
      calling("texture_1d<f32>", "textureSampleBias($t, s, p.x, 0)", "does not take a"),
      calling("texture_3d<f32>", "textureGather(0, $t, s, p)", "does not take a"),
      calling("texture_cube<f32>", "textureLoad($t, n, 0)", "does not take a"),
      calling("texture_cube<f32>", "$textureSample(t, s, p, vec3(1))", "it takes"),
      calling("texture_external", "textureSample($t, s, p.xy)", "does not take a"),
      calling("texture_depth_2d", "textureSampleCompare(t, $s, p.xy, 0)", "sampler_comparison"),
      calling("texture_depth_2d", "textureSampleLevel(t, s, p.xy, $0.5)", "level: i32 or u32"),
      calling("texture_storage_2d<r32float, write>", "textureLoad($t, n.xy)", "does not take a"),
      calling("texture_storage_2d<r32uint, write>", "textureStore(t, n.xy, $p.xxxx)", "vec4<u32>"),
      calling(plain, "textureStore($t, n.xy, p.xxxx)", "does not take a"),
      calling(plain, "textureNumLayers($t)", "does not take a"),
      calling(plain, "$textureLoad(t, n.xy)", "level: i32 or u32"),
      calling(plain, "$textureSample(s, p.xy)", "needs a texture"),
      calling(plain, "textureSample(t, s, p.xy, $n.xy)", "must be a constant"),
      calling(plain, "textureSample(t, s, p.xy, $vec2(8))", "from -8 to 7, not 8"),
      calling(plain, "textureGather($4, t, s, p.xy)", "from 0 to 3"),
  });
}

TEST(WgslTextures, AreOnlyDeclaredPassedAndNamed) {
  const auto with = [](std::string_view statements) {
    return kernel(statements, "var t: texture_2d<f32>; var many: binding_array<sampler, 2>;");
  };
  expect_refused({
      {"var t: texture_2d<$bool>;", "needs f32, i32 or u32"},
      {"var t: $texture_2d;", "texture_2d<T>"},
      {"var t: $texture2d<f32>;", "did you mean 'texture_2d'?"},
      {"var t: texture_storage_2d<$rgba8unrom, write>;", "did you mean 'rgba8unorm'?"},
      {"var<private> $s: sampler;", "with no address space"},
      {"struct S { s: $sampler }", "cannot be part of another type"},
      {"alias A = $array<sampler, 2>;", "cannot be part of another type"},
      {"fn f(p: ptr<function, $sampler>) {}", "cannot be in the function address space"},
      {"fn f(s: sampler) -> $sampler { return s; }", "a result cannot have the type sampler"},
      {"var<private> $a: binding_array<f32, 2>;", "storage or uniform"},
      {"var a: binding_array<sampler, $0>;", "greater than 0"},
      {with("var $copy = t;"), "outside of any function"},
      {with("_ = $&t;"), "'&' needs a variable"},
      {with("_ = $*t;"), "'*' needs a pointer"},
      {with("$t = t;"), "cannot assign to a texture_2d<f32>"},
      {with("_ = t $== t;"), "does not take"},
      {with("_ = many[$2];"), "out of bounds"},
      {with("$textureDimensions(t);"), "must be used"},
  });
}

const std::string tables = R"(
  struct Tail { first: u32, rest: array<f32> }
  @group(1) @binding(2) var pictures: binding_array<texture_2d<f32>, 4>;
  var endless: binding_array<texture_storage_2d<rgba8unorm, write>>;
  var filters: binding_array<sampler_comparison, 2>;
  var shadow: texture_depth_2d;
  var<storage, read_write> tails: binding_array<Tail, 3>;
  var<storage> lists: binding_array<array<f32>>;
  var<uniform> turns: binding_array<mat2x2f, 2>;
  var unused: sampler;
  fn corner(picture: texture_2d<f32>) -> vec4f { return textureLoad(picture, vec2(0), 0); }
  @fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) f32 {
    let chosen = pictures[i];
    textureStore(endless[i], vec2(i), corner(chosen) + corner(pictures[3]));
    tails[i].rest[arrayLength(&tails[i].rest) - 1] = lists[i][i] + turns[i][i].y;
    return textureSampleCompare(shadow, filters[i], vec2(), f32(arrayLength(&lists[1])));
  })";

TEST(WgslBindingArrays, AreIndexedAsValuesThatCanVary) {
  expect_parts(spirv_of(tables),
               {"RuntimeDescriptorArray", "SampledImageArrayNonUniformIndexing",
                "StorageImageArrayNonUniformIndexing", "StorageBufferArrayNonUniformIndexing",
                "UniformBufferArrayNonUniformIndexing", " NonUniform\n", "UMin %i_0 %uint_3",
                "%pictures DescriptorSet 1", "%pictures Binding 2"});
}

TEST(WgslBindingArrays, NeedNoMoreOfADeviceWhereConstantsIndexThem) {
  expect_parts(spirv_of(R"(
    var pictures: binding_array<texture_2d<f32>, 4>;
    fn corner(picture: texture_2d<f32>) -> vec4f { return textureLoad(picture, vec2(0), 0); }
    @fragment fn main() -> @location(0) vec4f { return corner(pictures[1]) + corner(pictures[3]); })"),
               {"%pictures %uint_1", "%pictures %uint_3", "!NonUniform"});
}

TEST(WgslBindingArrays, DoNotTakeOneBuffersLengthForAnothers) {
  const auto guards = [](std::string_view buffer) {
    const std::string text = spirv_of(formatted(R"(
      var<storage, read_write> lists: binding_array<array<u32>, 2>;
      @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
        if id.x < arrayLength(&lists[0]) {{ lists[{}][id.x] = 1; }}
      }})",
                                                buffer));
    return text.find("OpArrayLength") != text.rfind("OpArrayLength");
  };
  EXPECT_FALSE(guards("0"));
  EXPECT_TRUE(guards("1"));
}

TEST(WgslTextures, AreReflected) {
  const Reflection reflection = reflect_source(tables);
  const std::vector<BindingInfo>& bindings = reflection.bindings;
  ASSERT_EQ(bindings.size(), 7);
  EXPECT_EQ(reflection.unused, std::vector<std::string>{"unused"});
  EXPECT_EQ(bindings[0].kind, BindingKind::texture);
  EXPECT_EQ(bindings[0].layout.type, "texture_2d<f32>");
  EXPECT_EQ(bindings[0].array_count, 4);
  EXPECT_TRUE(bindings[0].reads && !bindings[0].writes);
  EXPECT_EQ(bindings[1].texture, (TextureInfo{.kind = TextureKind::storage,
                                              .format = TexelFormat::rgba8unorm,
                                              .access = TextureAccess::write}));
  EXPECT_EQ(bindings[1].array_count, 0);
  EXPECT_TRUE(bindings[1].writes && !bindings[1].reads);
  EXPECT_EQ(bindings[2].kind, BindingKind::sampler);
  EXPECT_TRUE(bindings[2].compares);
  EXPECT_EQ(bindings[3].texture.kind, TextureKind::depth);
  EXPECT_EQ(bindings[3].array_count, std::nullopt);
  EXPECT_EQ(bindings[4].layout.type, "Tail");
}

TEST(WgslTextures, LoadsAndStoresAreGuardedUnlessUnchecked) {
  const std::string source = R"(
    var t: texture_storage_2d<r32uint, read_write>;
    @compute @workgroup_size(8) fn main(@builtin(global_invocation_id) id: vec3u) {
      textureStore(t, id.xy, vec4(1));
      textureBarrier();
    })";
  expect_parts(spirv_of(source), {"OpImageQuerySize", "OpBranchConditional", "%t Coherent",
                                  "OpControlBarrier %uint_2 %uint_2 %uint_2056"});
  expect_parts(compile_source(source, Target::ir, {.unchecked = {"t"}}),
               {"texture_store", "!texture_size"});
}

}  // namespace
}  // namespace weft::wgsl::test
