#include "compiler/ir/texture_types.hpp"

#include <array>

#include "base/format.hpp"
#include "base/texel_format.hpp"
#include "compiler/ir/type.hpp"

namespace weft::ir {

std::span<const std::string_view> texel_format_names() {
  static const auto names = [] {
    std::array<std::string_view, static_cast<std::size_t>(TexelFormat::rg11b10ufloat) + 1> all;
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = texel_formats()[i].name;
    return all;
  }();
  return names;
}

DType scalar_of(TexelFormat format) { return info_of(format).scalar; }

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
