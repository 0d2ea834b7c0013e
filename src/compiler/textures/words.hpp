#pragma once

#include <array>
#include <cstdint>

#include "weft/texture.hpp"

// What a kernel is given for a texture and a sampler after `lower_textures`.

namespace weft::textures {

/// Which part of a texture's buffer a kernel sees. view.wgsl says how the texels lie.
struct ViewWords {
  /// Of the view's first level. The last is the depth of a volume, or else all the texture's
  /// layers.
  std::array<std::uint32_t, 3> size{};
  std::uint32_t first_texel = 0;  ///< Where that level starts.
  std::uint32_t first_layer = 0;
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;  ///< Of a multisampled texture, its samples.
  std::uint32_t format = 0;  ///< From `format_word`.
};

/// How a kernel filters.
struct SamplerWords {
  std::array<Wrap, 4> wrap{};  ///< For each axis.
  /// From the lowest bit, whether it is linear when magnifying, when minifying and between levels.
  std::uint8_t filters = 0;
  /// From the lowest bit, whether a reference passes that is less than, equal to and above a depth.
  Compare compare = Compare::never;
  std::uint16_t unused = 0;
  float min_level = 0;
  float max_level = 0;
};

/// The words for these options. Anisotropy is left out.
SamplerWords sampler_words(const SamplerOptions& options);

/// A format as the library takes it: a byte each for its size, channels, encoding and flags.
std::uint32_t format_word(Format format);

/// The bytes of a texel of that format.
constexpr std::uint32_t texel_bytes(std::uint32_t format) { return format & 255; }

}  // namespace weft::textures
