#pragma once

#include <array>
#include <cstdint>

#include "compiler/textures/words.hpp"
#include "hal/textures.hpp"

namespace weft::detail {

/// Where the texels of a texture lie in a plain buffer, as compiler/textures/view.wgsl finds them.
class TexelLayout {
 public:
  /// For the colour or depth of such a texture, or else for its `stencil`.
  TexelLayout(const TextureOptions& options, bool stencil);

  std::uint32_t texel_bytes() const { return textures::texel_bytes(format_); }
  /// Of all the levels; a multiple of 4.
  std::uint64_t bytes() const { return first_texel(levels_) * texel_bytes(); }
  /// The width, the height, and the slices or layers.
  std::array<std::uint32_t, 3> size(std::uint32_t level) const;
  /// The texels before `level`.
  std::uint64_t first_texel(std::uint32_t level) const;
  /// The texels from one slice or layer of `level` to the next.
  std::uint64_t plane_texels(std::uint32_t level) const;
  /// What a kernel is told of a view.
  textures::ViewWords words(const hal::ViewRange& range) const;

 private:
  std::uint32_t format_;
  std::array<std::uint32_t, 3> size_;
  std::uint32_t levels_;
  bool is_volume_;
};

}  // namespace weft::detail
