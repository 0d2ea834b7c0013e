#pragma once

#include <string>
#include <string_view>

#include "base/format.hpp"

// Fragment shaders that among them use each type of texture and each function on textures.

namespace weft::wgsl::test {

// The result goes to a buffer, so that the call is not dropped as unused.
inline std::string using_texture(std::string_view type, std::string_view call) {
  const bool stores = call.starts_with("textureStore");
  return formatted(R"(
    var t: {}; var s: sampler; var c: sampler_comparison;
    var<storage, read_write> out: vec4f;
    @fragment fn main(@location(0) p: vec3f, @location(1) @interpolate(flat) n: vec3i) {{
      let u = vec3u(n);
      {}{}{};
    }})",
                   type, stores ? "" : "out = vec4f(", call, stores ? "" : ")");
}

struct TextureUse {
  std::string_view type;
  std::string_view call;
  std::string_view instruction;  ///< Part of its SPIR-V.
};

// clang-format off
inline constexpr TextureUse texture_uses[] = {
    {"texture_1d<f32>", "textureSample(t, s, p.x)", "OpImageSampleImplicitLod"},
    {"texture_1d<f32>", "textureSampleLevel(t, s, p.x, 1)", "OpImageSampleExplicitLod"},
    {"texture_1d<u32>", "textureLoad(t, u.x, n.y)", "OpImageFetch"},
    {"texture_1d<i32>", "f32(textureDimensions(t, 1))", "OpImageQuerySizeLod"},
    {"texture_2d<f32>", "textureSample(t, s, p.xy, vec2(-8, 7))", "ConstOffset"},
    {"texture_2d<f32>", "textureSampleBias(t, s, p.xy, p.z, vec2(1))", "Bias|ConstOffset"},
    {"texture_2d<f32>", "textureSampleBaseClampToEdge(t, s, p.xy)", "OpImageSampleExplicitLod"},
    {"texture_2d<i32>", "textureGather(3u, t, s, p.xy, vec2(0))", "OpImageGather %v4int"},
    {"texture_2d_array<f32>", "textureSampleGrad(t, s, p.xy, n.x, p.yz, p.zx)", " Grad "},
    {"texture_2d_array<u32>", "textureLoad(t, n.xy, u.z, 0)", "OpImageFetch %v4uint"},
    {"texture_2d_array<f32>", "f32(textureNumLayers(t))", "OpImageQuerySizeLod %v3uint"},
    {"texture_3d<f32>", "textureSampleLevel(t, s, p, 2, vec3(1))", "Lod|ConstOffset"},
    {"texture_3d<f32>", "f32(textureNumLevels(t))", "OpImageQueryLevels"},
    {"texture_cube<f32>", "textureSampleGrad(t, s, p, p, p)", " Grad "},
    {"texture_cube<u32>", "textureGather(1, t, s, p)", "OpImageGather"},
    {"texture_cube_array<f32>", "textureSample(t, s, p, u.x)", "SampledCubeArray"},
    {"texture_cube_array<f32>", "textureDimensions(t).xyxy", "OpImageQuerySizeLod %v3uint"},
    {"texture_multisampled_2d<i32>", "textureLoad(t, u.xy, n.z)", " Sample "},
    {"texture_multisampled_2d<f32>", "f32(textureNumSamples(t))", "OpImageQuerySamples"},
    {"texture_depth_multisampled_2d", "textureLoad(t, n.xy, 1)", "2D 1 0 1 1"},
    {"texture_depth_2d", "textureSample(t, s, p.xy)", "OpImageSampleImplicitLod"},
    {"texture_depth_2d", "textureLoad(t, n.xy, 0)", "OpImageFetch"},
    {"texture_depth_2d", "textureGather(t, s, p.xy)", "OpImageGather"},
    {"texture_depth_2d_array", "textureSampleCompare(t, c, p.xy, 1, p.z, vec2(1))", "DrefImplicit"},
    {"texture_depth_cube", "textureSampleLevel(t, s, p, u.x)", "OpImageSampleExplicitLod"},
    {"texture_depth_cube", "textureGatherCompare(t, c, p, 0.5)", "OpImageDrefGather"},
    {"texture_depth_cube_array", "textureSampleCompareLevel(t, c, p, n.x, 1)", "DrefExplicitLod"},
    {"texture_external", "textureSampleBaseClampToEdge(t, s, p.xy)", "OpImageSampleExplicitLod"},
    {"texture_external", "textureLoad(t, u.xy)", "OpImageFetch"},
    {"texture_storage_1d<r32sint, read>", "textureLoad(t, n.x)", "%t NonWritable"},
    {"texture_storage_2d<bgra8unorm, write>", "textureStore(t, n.xy, p.xyzx)", "WriteWithoutFormat"},
    {"texture_storage_2d_array<r32uint, write>", "textureStore(t, u.xy, 1, u.xxxx)", "NonReadable"},
    {"texture_storage_3d<r32float, read_write>", "textureLoad(t, u)", "OpImageRead"},
    {"texture_storage_3d<rg8unorm, write>", "textureDimensions(t).xyzx", "OpImageQuerySize %v3uint"},
};
// clang-format on

}  // namespace weft::wgsl::test
