#pragma once

#include <array>
#include <cstdint>
#include <string_view>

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
  /// The values in `address`.
  enum Address : std::uint8_t { clamp, repeat, mirror };
  /// The bits of `filters`.
  enum Filter : std::uint8_t { magnify = 1, minify = 2, blend_levels = 4 };
  /// The bits of `passes`, each for a reference that is so to the depth.
  enum Outcome : std::uint8_t { less = 1, equal = 2, greater = 4 };

  std::array<std::uint8_t, 4> address{};  ///< For each axis.
  std::uint8_t filters = 0;               ///< Those that are linear.
  std::uint8_t passes = 0;
  std::uint16_t unused = 0;
  float min_level = 0;
  float max_level = 0;
};

/// The format called `name`, such as "rgba8unorm_srgb" or "depth32float", as the library takes it:
/// bytes for its size, channels, encoding and flags.
std::uint32_t format_word(std::string_view name);

/// The bytes of a texel of that format.
constexpr std::uint32_t texel_bytes(std::uint32_t format) { return format & 255; }

}  // namespace weft::textures
