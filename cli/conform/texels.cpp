#include "cli/conform/texels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <string_view>
#include <utility>

#include "base/texel_format.hpp"
#include "compiler/ir/texture_types.hpp"
#include "weft/device.hpp"

namespace weft::conformance {
namespace {

std::uint32_t field(std::span<const std::byte> bytes, std::uint32_t first, std::uint32_t count) {
  std::uint32_t value = 0;
  for (std::uint32_t bit = first + count; bit-- > first;) {
    value = value << 1 | (std::to_integer<std::uint32_t>(bytes[bit / 8]) >> bit % 8 & 1);
  }
  return value;
}

/// A float with five bits of exponent, and perhaps a sign above them.
double small_float(std::uint32_t bits, int digits) {
  const int exponent = static_cast<int>(bits >> digits & 31);
  const double fraction = std::ldexp(bits & ((1U << digits) - 1), -digits);
  const double sign = bits >> digits >> 5 != 0 ? -1 : 1;
  if (exponent < 31)
    return sign * std::ldexp(fraction + (exponent > 0), std::max(exponent, 1) - 15);
  return fraction == 0 ? sign * std::numeric_limits<double>::infinity() : std::nan("");
}

double channel(std::string_view format, std::uint32_t bits, int width) {
  const double range = std::ldexp(1, width);
  const double as_signed = bits < range / 2 ? bits : bits - range;
  if (format.ends_with("unorm")) return bits / (range - 1);
  if (format.ends_with("snorm")) return std::max(as_signed / (range / 2 - 1), -1.0);
  if (format.ends_with("uint")) return bits;
  if (format.ends_with("sint")) return as_signed;
  if (width == 32) return std::bit_cast<float>(bits);
  return small_float(bits, width == 16 ? 10 : width - 5);
}

std::int64_t wrap(std::int64_t index, std::int64_t size, Wrap mode) {
  if (mode == Wrap::clamp) return std::clamp<std::int64_t>(index, 0, size - 1);
  while (index < 0 || index >= size) {
    if (mode == Wrap::repeat) index += index < 0 ? size : -size;
    if (mode == Wrap::mirror) index = index < 0 ? -1 - index : 2 * size - 1 - index;
  }
  return index;
}

/// For each face of a cube, the directions to its right, downwards and outwards.
constexpr std::array<Point, 3> face_axes[] = {
    {{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}}, {{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}},
    {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},   {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
    {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},  {{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}};

double dot(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

void add(Texel& sum, const Texel& texel, double weight) {
  for (std::size_t i = 0; i < 4; ++i) sum[i] += weight * texel[i];
}

std::int64_t whole(double value) { return static_cast<std::int64_t>(std::floor(value)); }

}  // namespace

std::vector<std::byte> random_bytes(std::size_t count, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<std::byte> bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random() & 255);
  return bytes;
}

Texel decode(Format format, std::span<const std::byte> bytes) {
  const FormatInfo& info = info_of(format);
  std::string_view name = info_of(without_srgb(format)).name;
  name = name.substr(0, name.find('-'));
  std::array<int, 4> widths{};
  widths.fill(static_cast<int>(8 * info.bytes / info.channels));
  if (name.starts_with("rgb10")) widths = {10, 10, 10, 2};
  if (name.starts_with("rg11")) widths = {11, 11, 10};
  Texel texel = {0, 0, 0, 1};
  for (std::uint32_t i = 0, first = 0; i < info.channels; first += widths[i++]) {
    double& value = texel[i] = channel(name, field(bytes, first, widths[i]), widths[i]);
    if (!info.srgb || i == 3) continue;
    value = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
  }
  if (name.starts_with("bgr")) std::swap(texel[0], texel[2]);
  return texel;
}

Picture::Picture(const Device& device, const TextureOptions& options)
    : texture(device.texture(options)),
      is_cube_(ir::is_cube(options.dimension)),
      axes_(ir::size_width(options.dimension)) {
  for (std::uint32_t index = 0; index < texture.options().levels; ++index) {
    const Texture level = texture.level(index);
    levels_.push_back({{level.width(), level.height(), level.options().depth},
                       random_bytes(level.size_bytes(), index)});
    level.write(levels_.back().bytes);
  }
}

Texel Picture::at(std::uint32_t level, std::int64_t x, std::int64_t y, std::int64_t z) const {
  const auto& [size, bytes] = levels_[level];
  return decode(texture.format(), std::span(bytes).subspan(4 * ((z * size[1] + y) * size[0] + x)));
}

Picture::Place Picture::place_of(const Point& point, std::uint32_t level) const {
  Place place{point};
  if (is_cube_) {
    const auto* axes = std::ranges::max_element(
        face_axes, {}, [&](const auto& face) { return dot(face[2], point); });
    place.face = static_cast<std::uint32_t>(axes - face_axes);
    for (const int i : {0, 1}) {
      place.position[i] = dot((*axes)[i], point) / dot((*axes)[2], point) / 2 + 0.5;
    }
  }
  for (std::size_t i = 0; i < 3; ++i) {
    place.position[i] = i < axes_ ? place.position[i] * double(levels_[level].size[i]) : 0.5;
  }
  return place;
}

bool Picture::is_borderline(const Point& point) const {
  for (std::uint32_t level = 0; level < levels_.size(); ++level) {
    const Point position = place_of(point, level).position;
    for (std::size_t i = 0; i < axes_; ++i) {
      if (std::abs(std::remainder(position[i], 0.5)) < 0.02) return true;
    }
  }
  return false;
}

// Past an edge lies the nearest texel of another face, and past a corner the mean of three.
Texel Picture::on_cube(std::uint32_t level, std::uint32_t cube, std::uint32_t face, std::int64_t x,
                       std::int64_t y) const {
  const std::int64_t side = levels_[level].size[0];
  const std::int64_t inner_x = wrap(x, side, Wrap::clamp), inner_y = wrap(y, side, Wrap::clamp);
  if (x == inner_x && y == inner_y) return at(level, x, y, 6 * cube + face);
  if (x != inner_x && y != inner_y) {
    Texel mean{};
    for (const auto& [i, j] : {std::pair(x, inner_y), {inner_x, y}, {inner_x, inner_y}}) {
      add(mean, on_cube(level, cube, face, i, j), 1.0 / 3);
    }
    return mean;
  }
  // The centre of that texel, folded over the edge onto the cube.
  const auto& [right, down, out] = face_axes[face];
  const auto along = [&](std::int64_t index) {
    return std::clamp(double(2 * index + 1) / double(side) - 1, -1.0, 1.0);
  };
  Point centre{};
  for (std::size_t i = 0; i < 3; ++i) {
    centre[i] = along(x) * right[i] + along(y) * down[i] + (1 - 1 / double(side)) * out[i];
  }
  const Place place = place_of(centre, level);
  return at(level, whole(place.position[0]), whole(place.position[1]), 6 * cube + place.face);
}

Texel Picture::around(const SamplerOptions& sampler, std::uint32_t level, std::uint32_t layer,
                      std::uint32_t face, std::array<std::int64_t, 3> index) const {
  const auto& size = levels_[level].size;
  if (is_cube_) {
    return on_cube(level, std::min(layer, std::uint32_t(size[2] / 6 - 1)), face, index[0],
                   index[1]);
  }
  const std::array modes = {sampler.wrap, *sampler.wrap_v, *sampler.wrap_w};
  for (std::size_t i = 0; i < axes_; ++i) index[i] = wrap(index[i], size[i], modes[i]);
  if (axes_ < 3) index[2] = std::min<std::int64_t>(layer, size[2] - 1);
  return at(level, index[0], index[1], index[2]);
}

Texel Picture::filtered(const SamplerOptions& sampler, Filter filter, std::uint32_t level,
                        const Point& point, std::uint32_t layer,
                        const std::array<int, 3>& offset) const {
  const Place place = place_of(point, level);
  Texel sum{};
  for (int corner = 0; corner < 1 << axes_; ++corner) {
    std::array<std::int64_t, 3> index{};
    double weight = 1;
    for (std::size_t i = 0; i < axes_; ++i) {
      const double position = place.position[i] + offset[i];
      index[i] = whole(position - 0.5) + (corner >> i & 1);
      const double distance = std::abs(double(index[i]) + 0.5 - position);
      weight *= filter == Filter::linear ? 1 - distance : double(distance < 0.5);
    }
    add(sum, around(sampler, level, layer, place.face, index), weight);
  }
  return sum;
}

Texel Picture::sample(const SamplerOptions& sampler, const Point& point, std::uint32_t layer,
                      double detail, const std::array<int, 3>& offset) const {
  detail = std::clamp<double>(detail, sampler.min_level, sampler.max_level);
  const Filter filter = detail > 0 ? *sampler.min_filter : sampler.filter;
  detail = std::clamp(detail, 0.0, double(levels_.size() - 1));
  if (sampler.mip_filter == Filter::nearest) detail = std::round(detail);
  Texel sum{};
  for (std::uint32_t level = 0; level < levels_.size(); ++level) {
    const double weight = 1 - std::abs(detail - level);
    if (weight > 0) add(sum, filtered(sampler, filter, level, point, layer, offset), weight);
  }
  return sum;
}

std::array<Texel, 4> Picture::gather(const SamplerOptions& sampler, const Point& point,
                                     std::uint32_t layer, const std::array<int, 3>& offset) const {
  const Place place = place_of(point, 0);
  const std::int64_t x = whole(place.position[0] - 0.5) + offset[0];
  const std::int64_t y = whole(place.position[1] - 0.5) + offset[1];
  const auto texel = [&](int right, int down) {
    return around(sampler, 0, layer, place.face, {x + right, y + down, 0});
  };
  return {texel(0, 1), texel(1, 1), texel(1, 0), texel(0, 0)};
}

}  // namespace weft::conformance
