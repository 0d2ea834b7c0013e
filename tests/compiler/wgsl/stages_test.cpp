#include <string>

#include "base/format.hpp"
#include "compiler/wgsl/shaders.hpp"
#include "compiler/wgsl/sources.hpp"
#include "weft/compile.hpp"

namespace weft::wgsl::test {
namespace {

const std::string pipeline = R"(
  enable f16, clip_distances, dual_source_blending, primitive_index;
  struct Varying {
    @builtin(position) @invariant place: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(linear, centroid) tint: vec3h,
    @location(2) @interpolate(flat, either) id: u32,
    @location(3) @interpolate(perspective, sample) fine: f32,
  }
  struct Clipped { @builtin(position) place: vec4f, @builtin(clip_distances) planes: array<f32, 2> }
  struct Blended {
    @location(0) @blend_src(0) colour: vec4f,
    @location(0) @blend_src(1) weight: vec4f,
    @builtin(frag_depth, greater) depth: f32,
    @builtin(sample_mask) kept: u32,
  }
  @vertex fn place(@location(4) corner: vec2i, @builtin(vertex_index) i: u32,
                   @builtin(instance_index) copy: u32) -> Varying {
    if i == 0 { return Varying(); }
    return Varying(vec4f(vec2f(corner), 0, 1), vec2(), vec3(f16(i)), copy, 1);
  }
  @vertex fn clip() -> Clipped { return Clipped(vec4(), array(1, -1)); }
  @fragment fn shade(in: Varying, @builtin(front_facing) front: bool,
                     @builtin(sample_mask) covered: u32, @builtin(sample_index) which: u32,
                     @builtin(primitive_index) face: u32) -> Blended {
    if !front { discard; }
    return Blended(vec4(vec3f(in.tint), fwidthFine(in.fine)), dpdx(in.place), 0.5,
                   covered & (in.id + which + face));
  }
  @compute @workgroup_size(1) fn step() {})";

std::string vertex(std::string_view parameters, std::string_view statements = {}) {
  return formatted("@vertex fn main({}) -> @builtin(position) vec4f {{ {} return vec4f(); }}",
                   parameters, statements);
}

std::string fragment(std::string_view statements, std::string_view declarations = {}) {
  return formatted(R"({}
    var t: texture_2d<f32>; var s: sampler; var<uniform> mode: u32;
    var both: texture_storage_2d<r32uint, read_write>;
    fn look(uv: vec2f) -> vec4f {{ return textureSample(t, s, uv); }}
    @fragment fn main(@location(0) uv: vec2f) {{ {} }})",
                   declarations, statements);
}

TEST(WgslStages, AreListedAndTheOnlyKernelNeedsNoName) {
  const SourceInfo info = check_source(pipeline);
  EXPECT_EQ(info.entries, std::vector<std::string>{"step"});
  EXPECT_EQ(info.vertex_entries, (std::vector<std::string>{"place", "clip"}));
  EXPECT_EQ(info.fragment_entries, std::vector<std::string>{"shade"});
  EXPECT_EQ(reflect_source(pipeline).entry, "step");
}

TEST(WgslStages, ReflectTheirInputsAndOutputs) {
  const Reflection place = reflect_source(pipeline, {.entry = "place"});
  EXPECT_EQ(place.stage, ShaderStage::vertex);
  ASSERT_EQ(place.inputs.size(), 3);
  EXPECT_EQ(place.inputs[0].name, "corner");
  EXPECT_EQ(place.inputs[0].location, 4);
  EXPECT_EQ(place.inputs[0].scalar, DType::i32);
  EXPECT_EQ(place.inputs[0].components, 2);
  EXPECT_EQ(place.inputs[2].builtin, "instance_index");
  ASSERT_EQ(place.outputs.size(), 5);
  EXPECT_TRUE(place.outputs[0].invariant);
  EXPECT_EQ(place.outputs[2].type, "vec3<f16>");
  EXPECT_EQ(place.outputs[2].interpolation, Interpolation::linear);
  EXPECT_EQ(place.outputs[2].sampling, InterpolationSampling::centroid);
  const Reflection shade = reflect_source(pipeline, {.entry = "shade"});
  EXPECT_EQ(shade.stage, ShaderStage::fragment);
  EXPECT_EQ(shade.inputs.size(), 9);
  EXPECT_EQ(shade.outputs[1].blend_source, 1);
}

TEST(WgslStages, BecomeSpirvWithVulkansDecorations) {
  expect_parts(spirv_of(pipeline, "place"),
               {"OpEntryPoint Vertex", "%corner Location 4", "!%corner Flat", "%id Flat",
                "%place Invariant", "BuiltIn PointSize", "%copy BuiltIn InstanceIndex",
                "%tint NoPerspective", "!StorageInputOutput16", "!LocalSize"});
  expect_parts(spirv_of(pipeline, "clip"), {"%planes BuiltIn ClipDistance"});
  expect_parts(spirv_of(pipeline, "shade"),
               {"OriginUpperLeft", "DepthReplacing", "BuiltIn FragCoord", "%tint Centroid",
                "%fine Sample", "%weight Index 1", "%face BuiltIn PrimitiveId", "OpFwidthFine",
                "OpDemoteToHelperInvocation", "!OpKill", "!Invariant"});
  expect_parts(spirv_of(R"(@fragment fn main(@builtin(subgroup_size) n: u32) -> @location(0) u32 {
                             return subgroupAdd(n) + quadSwapX(n); })"),
               {"%n Flat", "OpGroupNonUniformQuadSwap"});
}

TEST(WgslStages, RefuseWrongInterfaces) {
  expect_refused({
      {"@vertex fn $main() {}", "must return a @builtin(position)"},
      {"@vertex $@fragment fn main() {}", "cannot stand with @vertex"},
      {"@fragment @workgroup_size(1) fn $main() {}", "needs @compute"},
      {"@fragment fn main() -> $vec4f { return vec4f(); }", "the result needs @location"},
      {"fn f() -> $@location(0) f32 { return 1; }", "cannot stand on"},
      {vertex("$a: f32"), "'a' needs @location"},
      {vertex("@location(0) a: f32, @location(0) $b: f32"), "two inputs"},
      {vertex("$@location(0) a: bool"), "needs f32, f16, i32, u32"},
      {vertex("$@location(0) a: mat2x2f"), "needs f32, f16, i32, u32"},
      {vertex("$@location(0) a: sampler"), "needs f32, f16, i32, u32"},
      {vertex("@builtin(position) $a: vec4f"), "not an input of the vertex stage"},
      {vertex("@builtin(workgroup_id) $a: vec3u"), "not an input of the vertex stage"},
      {vertex("@builtin($vertex_index) a: i32"), "must be u32"},
      {vertex("@builtin(vertex_index) a: u32, @builtin(vertex_index) $b: u32"), "twice"},
      {vertex("@builtin(vertex_index, $less) a: u32"), "only frag_depth"},
      {vertex("$@location(0) @builtin(vertex_index) a: u32"), "cannot stand with @builtin"},
      {"@fragment fn main(@location(0) $a: u32) {}", "needs @interpolate(flat)"},
      {"@fragment fn main(@builtin($primitive_index) a: u32) {}", "'enable primitive_index;'"},
      {"struct A { @location(0) a: f32 } struct B { $a: A } @fragment fn main(b: B) {}",
       "'a' needs @location"},
      {"struct S { @location(1) a: f32, @location(1) $b: f32 }", "both have @location(1)"},
      {"struct S { @location(0) @interpolate(flat, $center) a: f32 }", "'first' or 'either'"},
      {"struct S { @location(0) @interpolate(linear, $first) a: f32 }", "'center', 'centroid'"},
      {"struct S { @builtin(position) $@interpolate(flat) a: vec4f }", "needs @location"},
      {"struct S { @location(0) $@invariant a: vec4f }", "needs @builtin(position)"},
      {"struct S { @builtin(frag_depth, $equal) a: f32 }", "unknown depth mode"},
      {"struct S { @builtin($clip_distances) a: array<f32, 1> }", "'enable clip_distances;'"},
      {"enable clip_distances; struct S { @builtin($clip_distances) a: array<f32, 9> }", "1 to 8"},
      {"struct S { @location(0) $@blend_src(0) a: f32 }", "'enable dual_source_blending;'"},
      {"enable dual_source_blending; struct $S { @location(0) @blend_src(0) a: f32 }", "just two"},
      {"enable dual_source_blending; struct $S { @location(0) @blend_src(0) a: f32,"
       "@location(0) @blend_src(1) b: vec2f }",
       "of one type"},
      {"enable dual_source_blending; struct S { @location(0) @blend_src(0) $a: f32,"
       "@location(0) @blend_src(1) b: f32 } @fragment fn main(s: S) {}",
       "only an output"},
  });
}

TEST(WgslStages, RefuseWhatAnotherStageHasEvenWhereItCannotRun) {
  expect_refused({
      {kernel("$discard;"), "'discard' cannot be used in the compute stage"},
      {kernel("return; _ = $dpdy(1.0);"), "'dpdy' cannot be used in the compute stage"},
      {kernel("_ = false && f();", "fn f() -> bool { $discard; return true; }"), "'discard'"},
      {"var t: texture_2d<f32>; var s: sampler;" + vertex("", "_ = $textureSample(t, s, vec2());"),
       "'textureSample' cannot be used in the vertex stage"},
      {"var<storage, read_write> a: f32;" + vertex("", "_ = $a;"), "the writable variable 'a'"},
      {"var a: texture_storage_1d<r32sint, write>;" + vertex("", "_ = $a;"), "writable variable"},
      {vertex("", "_ = $subgroupAdd(1);"), "'subgroupAdd' cannot be used in the vertex stage"},
      {fragment("_ = $tile;", "var<workgroup> tile: u32;"), "the workgroup variable 'tile'"},
      {fragment("$textureBarrier();"), "cannot be used in the fragment stage"},
  });
}

TEST(WgslDerivatives, NeedUniformControlFlowUnlessAFilterSaysOtherwise) {
  const std::string off = "diagnostic(off, derivative_uniformity)";
  for (const std::string& source : {
           fragment("if mode == 1 { _ = look(uv); }"),
           fragment("if uv.x > 0 { discard; } _ = look(uv);"),
           fragment("if uv.x > 0 { _ = textureSampleLevel(t, s, uv, 0); }"),
           fragment("if textureLoad(t, vec2(0), 0).x > 0 { _ = dpdx(uv); }"),
           fragment("if uv.x > 0 { _ = look(uv); }", off + ";"),
           fragment("@" + off + "if uv.x > 0 { _ = fwidth(uv); }"),
       }) {
    spirv_of(source);
  }
  expect_refused({
      {fragment("if uv.x > 0 { _ = $look(uv); }"), "depends on the input 'uv'"},
      {fragment("if uv.x > 0 { return; } _ = $dpdxCoarse(uv);"), "derivative_uniformity"},
      {fragment("if look(vec2()).x > 0 { _ = $dpdx(uv); }"), "the result of textureSample"},
      {fragment("if textureLoad(both, vec2(0)).x > 0 { _ = $dpdx(uv); }"), "result of textureLoad"},
      {fragment("@" + off + "if uv.x > 0 { _ = $look(uv); }"), "uniform control flow"},
  });
  const SourceInfo info = check_source(
      fragment("if uv.x > 0 { _ = look(uv); }", "diagnostic(warning, derivative_uniformity);"));
  ASSERT_EQ(info.warnings.size(), 1);
  expect_parts(info.warnings[0], {"warning: 'textureSample'"});
}

TEST(WgslAliasing, CountsCodeThatCannotRun) {
  const std::string copy = "fn copy(a: ptr<function, i32>, b: ptr<function, i32>)";
  expect_refused({
      {kernel("var a = 1; return; $copy(&a, &a);", copy + "{ *a = *b; }"), "two pointers"},
      {kernel("var a = 1; $copy(&a, &a);", copy + "{ return; *a = *b; }"), "two pointers"},
  });
}

TEST(WgslSubgroupSize, IsAPowerOfTwoThatNeedsItsExtension) {
  const std::string head = "enable subgroup_size_control; ";
  expect_parts(spirv_of(head + "override n = 8; @compute @workgroup_size(16) @subgroup_size(n)"
                               "fn main() {}"),
               {"LocalSize 16 1 1"});
  expect_refused({
      {"@compute @workgroup_size(8) $@subgroup_size(8) fn main() {}", "subgroup_size_control"},
      {head + "@compute @workgroup_size(12) @subgroup_size($12) fn main() {}", "power of two"},
      {head + "@fragment $@subgroup_size(8) fn main() {}", "needs @compute"},
  });
}

TEST(WgslBufferViews, RefuseWhatCannotFit) {
  const auto viewing = [](std::string_view statements) {
    return kernel(statements, R"(var<storage> any: buffer; var<uniform> few: buffer<16>;
                                 fn more(p: ptr<uniform, buffer<32>>) {})");
  };
  expect_refused({
      {"alias B = buffer<$6>;", "a multiple of 4"},
      {"alias B = buffer<$0>;", "greater than 0"},
      {"var<private> $b: buffer<4>;", "needs storage, uniform or workgroup"},
      {"var<workgroup> $b: buffer;", "needs storage"},
      {"override n = 4; var<storage> $b: buffer<n>;", "an override can size only"},
      {"struct S { b: $buffer<4> }", "cannot be part of another type"},
      {viewing("let b = $few;"), "cannot have the type buffer<16>"},
      {viewing("more($&few);"), "must be ptr<uniform, buffer<32>>"},
      {viewing("_ = bufferLength($&src);"), "needs a pointer to a buffer"},
      {viewing("_ = bufferView<$bool>(&any, 0);"), "host-shareable"},
      {viewing("_ = bufferView<$array<atomic<u32>>>(&any, 0);"), "with no atomic"},
      {viewing("_ = bufferView<vec2f>(&any, $4);"), "not a multiple of the alignment 8"},
      {viewing("_ = bufferView<f32>(&any, $-4i);"), "cannot be negative"},
      {viewing("_ = $bufferView<vec2f>(&few, 16);"), "does not fit in buffer<16>"},
      {viewing("_ = $bufferView<mat4x4f>(&few, me);"), "does not fit in buffer<16>"},
      {viewing("_ = bufferArrayView<$f32>(&any, 0, 4);"), "ends in a runtime-sized array"},
      {viewing("_ = bufferArrayView<array<f32>>(&any, 0, $6);"), "whole number of elements"},
      {viewing("$*bufferView<f32>(&any, 0) = 1;"), "read-only"},
  });
}

}  // namespace
}  // namespace weft::wgsl::test
