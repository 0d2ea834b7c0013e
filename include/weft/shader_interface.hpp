#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "weft/dtype.hpp"

// How reflection describes textures, and what the stages of a render pipeline pass on.

namespace weft {

/// What an entry point is for.
enum class ShaderStage : std::uint8_t { compute, vertex, fragment };

/// The families of WGSL's texture types.
enum class TextureKind : std::uint8_t {
  sampled,   ///< `texture_2d<f32>`, `texture_multisampled_2d<u32>` and the like.
  depth,     ///< `texture_depth_...`
  storage,   ///< `texture_storage_...`
  external,  ///< `texture_external`, which takes a 2D texture of one plane of colour.
};

/// The shape in which a shader sees a texture.
enum class TextureDimension : std::uint8_t { d1, d2, d2_array, cube, cube_array, d3 };

/// The formats of textures. A storage texture can declare those up to `rg11b10ufloat`.
// clang-format off
enum class TexelFormat : std::uint8_t {
  none,
  r8unorm, r8snorm, r8uint, r8sint,
  rg8unorm, rg8snorm, rg8uint, rg8sint,
  rgba8unorm, rgba8snorm, rgba8uint, rgba8sint,
  r16unorm, r16snorm, r16uint, r16sint, r16float,
  rg16unorm, rg16snorm, rg16uint, rg16sint, rg16float,
  rgba16unorm, rgba16snorm, rgba16uint, rgba16sint, rgba16float,
  r32uint, r32sint, r32float,
  rg32uint, rg32sint, rg32float,
  rgba32uint, rgba32sint, rgba32float,
  bgra8unorm, rgb10a2unorm, rgb10a2uint, rg11b10ufloat,
  rgba8unorm_srgb, bgra8unorm_srgb,
  depth16unorm, depth32float, depth24plus_stencil8, depth32float_stencil8,
};
// clang-format on

/// What a shader may do with a texture. Only a storage texture can be written.
enum class TextureAccess : std::uint8_t { read, write, read_write };

/// A texture's type in a shader.
struct TextureInfo {
  TextureKind kind = TextureKind::sampled;
  TextureDimension dimension = TextureDimension::d2;
  bool multisampled = false;
  DType scalar = DType::f32;               ///< What its channels are read as: f32, i32 or u32.
  TexelFormat format = TexelFormat::none;  ///< Of a storage texture.
  TextureAccess access = TextureAccess::read;

  bool operator==(const TextureInfo&) const = default;
};

/// How a fragment's input is made from the outputs of its primitive's vertices.
enum class Interpolation : std::uint8_t { perspective, linear, flat };
/// Where in the pixel, or for `Interpolation::flat` from which vertex, the value is taken.
enum class InterpolationSampling : std::uint8_t { center, centroid, sample, first, either };

/// An input or output of a vertex or fragment entry point: a parameter, the result, or a member of
/// a structure that is one of those.
struct StageVariable {
  std::string name;     ///< Empty for a result that is not a structure.
  std::string type;     ///< The WGSL spelling, such as "vec3<f32>".
  std::string builtin;  ///< The argument of `@builtin`; empty where there is a location.
  std::optional<std::uint32_t> location;      ///< From `@location`.
  std::optional<std::uint32_t> blend_source;  ///< From `@blend_src`.
  DType scalar = DType::f32;                  ///< The type of each component.
  std::uint32_t components = 1;               ///< A vector's width, or the clip distances.
  Interpolation interpolation = Interpolation::perspective;
  InterpolationSampling sampling = InterpolationSampling::center;
  bool invariant = false;  ///< Whether it has `@invariant`.
};

}  // namespace weft
