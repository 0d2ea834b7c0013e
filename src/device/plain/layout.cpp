#include "device/plain/layout.hpp"

#include <algorithm>

#include "base/rounding.hpp"

namespace weft::detail {

TexelLayout::TexelLayout(const TextureOptions& options, bool stencil)
    : format_(textures::format_word(stencil ? Format::r8uint : options.format)),
      size_{options.width, options.height, options.depth},
      levels_(options.levels),
      is_volume_(options.dimension == TextureDimension::d3) {}

std::array<std::uint32_t, 3> TexelLayout::size(std::uint32_t level) const {
  return {hal::size_at(size_[0], level), hal::size_at(size_[1], level),
          is_volume_ ? hal::size_at(size_[2], level) : size_[2]};
}

std::uint64_t TexelLayout::first_texel(std::uint32_t level) const {
  std::uint64_t texels = 0;
  for (std::uint32_t earlier = 0; earlier < level; ++earlier) {
    texels += plane_texels(earlier) * size(earlier)[2];
  }
  return texels;
}

std::uint64_t TexelLayout::plane_texels(std::uint32_t level) const {
  const std::uint64_t step = std::max(4 / texel_bytes(), 1U);
  return round_up(std::uint64_t{size(level)[0]} * size(level)[1], step);
}

textures::ViewWords TexelLayout::words(const hal::ViewRange& range) const {
  return {.size = size(range.level),
          .first_texel = static_cast<std::uint32_t>(first_texel(range.level)),
          .first_layer = range.layer,
          .layers = range.layers,
          .levels = range.levels,
          .format = format_};
}

}  // namespace weft::detail
