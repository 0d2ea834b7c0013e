#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

// What Weft and its peers share for the work "draws:N": one pass that clears an rgba8unorm target
// to zeros, and draws kernels/sprite.wgsl N times, as a strip of four vertices with a `Sprite` of
// its own. y is upward in clip space. `relay_milliseconds` times the pass, from its start until it
// has been submitted to the device.

namespace weft::benchmark {

/// The width and height of the target, which has a texel for each draw.
inline constexpr std::uint32_t sprite_target_side = 512;

/// The uniforms of one draw.
struct Sprite {
  std::array<float, 2> corner, size;
  std::array<float, 4> color;
};

/// Sprite i colours texel i with the three low bytes of i.
inline std::vector<Sprite> make_sprites(std::uint32_t count) {
  constexpr float step = 2.0F / sprite_target_side;
  std::vector<Sprite> sprites(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t column = i % sprite_target_side, row = i / sprite_target_side;
    const auto byte = [&](int shift) { return static_cast<float>(i >> shift & 0xff) / 255; };
    sprites[i] = {{static_cast<float>(column) * step - 1, 1 - static_cast<float>(row) * step},
                  {step, -step},
                  {byte(0), byte(8), byte(16), 1}};
  }
  return sprites;
}

/// How many of the target's texels, from the top row down, are not as `count` sprites leave them.
inline std::uint32_t wrong_sprite_texels(std::span<const std::uint32_t> texels,
                                         std::uint32_t count) {
  std::uint32_t wrong = 0;
  for (std::uint32_t i = 0; i < sprite_target_side * sprite_target_side; ++i) {
    wrong += i >= texels.size() || texels[i] != (i < count ? 0xff000000 | i : 0);
  }
  return wrong;
}

}  // namespace weft::benchmark
