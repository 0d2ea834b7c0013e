#include "compiler/ir/texture_types.hpp"

#include <iterator>

#include "base/format.hpp"
#include "compiler/ir/type.hpp"

namespace weft::ir {

std::span<const std::string_view> texel_format_names() {
  // clang-format off
  static constexpr std::string_view names[] = {
      "",
      "r8unorm", "r8snorm", "r8uint", "r8sint",
      "rg8unorm", "rg8snorm", "rg8uint", "rg8sint",
      "rgba8unorm", "rgba8snorm", "rgba8uint", "rgba8sint",
      "r16unorm", "r16snorm", "r16uint", "r16sint", "r16float",
      "rg16unorm", "rg16snorm", "rg16uint", "rg16sint", "rg16float",
      "rgba16unorm", "rgba16snorm", "rgba16uint", "rgba16sint", "rgba16float",
      "r32uint", "r32sint", "r32float",
      "rg32uint", "rg32sint", "rg32float",
      "rgba32uint", "rgba32sint", "rgba32float",
      "bgra8unorm", "rgb10a2unorm", "rgb10a2uint", "rg11b10ufloat"};
  // clang-format on
  static_assert(std::size(names) == static_cast<std::size_t>(TexelFormat::rg11b10ufloat) + 1);
  return names;
}

DType scalar_of(TexelFormat format) {
  const std::string_view name = texel_format_names()[static_cast<std::size_t>(format)];
  if (name.ends_with("uint")) return DType::u32;
  return name.ends_with("sint") ? DType::i32 : DType::f32;
}

std::string family_name_of(const TextureInfo& texture) {
  static constexpr std::string_view kinds[] = {"", "depth_", "storage_"};
  static constexpr std::string_view shapes[] = {"1d", "2d", "2d_array", "cube", "cube_array", "3d"};
  if (texture.kind == TextureKind::external) return "texture_external";
  return formatted("texture_{}{}{}", kinds[static_cast<std::size_t>(texture.kind)],
                   texture.multisampled ? "multisampled_" : "",
                   shapes[static_cast<std::size_t>(texture.dimension)]);
}

std::string name_of(const TextureInfo& texture) {
  std::string family = family_name_of(texture);
  if (texture.kind == TextureKind::sampled) {
    return formatted("{}<{}>", family, weft::name_of(texture.scalar));
  }
  if (texture.kind != TextureKind::storage) return family;
  return formatted("{}<{}, {}>", family,
                   texel_format_names()[static_cast<std::size_t>(texture.format)],
                   name_of(static_cast<Access>(texture.access)));
}

std::string_view name_of(ShaderStage stage) {
  static constexpr std::string_view names[] = {"compute", "vertex", "fragment"};
  return names[static_cast<std::size_t>(stage)];
}

}  // namespace weft::ir
