#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "weft/texture.hpp"

// What textures must give, worked out on the host in double precision.

namespace weft::conformance {

using Texel = std::array<double, 4>;
using Point = std::array<double, 3>;

/// The channels of one texel, with those that the format lacks as a shader sees them.
Texel decode(Format format, std::span<const std::byte> bytes);

/// A texture of `rgba8unorm` with random texels, and the same texels on the host.
class Picture {
 public:
  Picture(const Device& device, const TextureOptions& options);

  /// A texel that exists. `z` is a slice or a layer.
  Texel at(std::uint32_t level, std::int64_t x, std::int64_t y, std::int64_t z) const;
  /// What a sampler gives at a level of detail.
  Texel sample(const SamplerOptions& sampler, const Point& point, std::uint32_t layer,
               double detail, const std::array<int, 3>& offset = {}) const;
  /// The four texels around a point, in `textureGather`'s order.
  std::array<Texel, 4> gather(const SamplerOptions& sampler, const Point& point,
                              std::uint32_t layer, const std::array<int, 3>& offset = {}) const;
  /// Whether rounding could change which texels are read at `point`, in any level.
  bool is_borderline(const Point& point) const;

  const Texture texture;

 private:
  /// Where a point is in one level, in texels.
  struct Place {
    Point position;
    std::uint32_t face = 0;
  };

  Place place_of(const Point& point, std::uint32_t level) const;
  Texel around(const SamplerOptions& sampler, std::uint32_t level, std::uint32_t layer,
               std::uint32_t face, std::array<std::int64_t, 3> index) const;
  Texel on_cube(std::uint32_t level, std::uint32_t cube, std::uint32_t face, std::int64_t x,
                std::int64_t y) const;
  Texel filtered(const SamplerOptions& sampler, Filter filter, std::uint32_t level,
                 const Point& point, std::uint32_t layer, const std::array<int, 3>& offset) const;

  struct Level {
    std::array<std::int64_t, 3> size;
    std::vector<std::byte> bytes;
  };

  bool is_cube_;
  std::size_t axes_;
  std::vector<Level> levels_;
};

/// `count` bytes, which are the same for the same seed.
std::vector<std::byte> random_bytes(std::size_t count, std::uint32_t seed);

}  // namespace weft::conformance
