#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "weft/shader_interface.hpp"

namespace weft::ir {

/// The WGSL spelling of each `TexelFormat`, in its order; the first is empty.
std::span<const std::string_view> texel_format_names();
/// What the channels of `format` are read as: f32, i32 or u32.
DType scalar_of(TexelFormat format);

/// The WGSL spelling without the template list, such as "texture_depth_2d_array".
std::string family_name_of(const TextureInfo& texture);
/// The WGSL spelling, such as "texture_storage_2d<r32float, write>".
std::string name_of(const TextureInfo& texture);
/// The WGSL spelling.
std::string_view name_of(ShaderStage stage);

/// Whether the shape has layers.
constexpr bool is_arrayed(TextureDimension shape) {
  return shape == TextureDimension::d2_array || shape == TextureDimension::cube_array;
}
/// Whether the shape is sampled by direction.
constexpr bool is_cube(TextureDimension shape) {
  return shape == TextureDimension::cube || shape == TextureDimension::cube_array;
}
/// The components of the shape's size, not counting layers.
constexpr std::uint32_t size_width(TextureDimension shape) {
  if (shape == TextureDimension::d1) return 1;
  return shape == TextureDimension::d3 ? 3 : 2;
}
/// The components of a coordinate, not counting the layer.
constexpr std::uint32_t coordinate_width(TextureDimension shape) {
  return is_cube(shape) ? 3 : size_width(shape);
}
/// Whether a load from the texture, and a query of its size, name a mip level.
constexpr bool has_levels(const TextureInfo& texture) {
  return texture.kind != TextureKind::storage && !texture.multisampled;
}

}  // namespace weft::ir
