#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "weft/buffer.hpp"
#include "weft/shader_interface.hpp"

namespace weft {

namespace detail {
struct SamplerState;
struct View;
}  // namespace detail

/// What a texel holds, and how it is stored.
using Format = TexelFormat;

/// WebGPU's spelling of a format, such as "rgba8unorm-srgb".
std::string_view name_of(Format format);

/// What a device does with one format.
struct FormatSupport {
  bool sampled = false;   ///< Whether there are textures of it at all.
  bool filtered = false;  ///< Whether `Filter::linear` and `Texture::make_mips` work.
  bool storage = false;   ///< Whether a `texture_storage_...` can be bound to one.
  bool target = false;    ///< Whether one can be drawn to.
  bool blended = false;   ///< Whether it can with blending.
  /// The sum of the sample counts that it can have, such as 1 + 2 + 4.
  std::uint32_t sample_counts = 1;
};

/// For `TextureOptions::levels`: every mip level, down to one texel.
inline constexpr std::uint32_t all_levels = 0;

/// How to make a texture. It can be used in every way that the device allows for its format.
struct TextureOptions {
  Format format = Format::rgba8unorm;
  std::uint32_t width = 1;
  std::uint32_t height = 1;
  /// The slices of a 3D texture, or the layers of an array. A cube has six layers: +x, -x, +y, -y,
  /// +z and -z.
  std::uint32_t depth = 1;
  TextureDimension dimension = TextureDimension::d2;
  std::uint32_t levels = 1;   ///< Mip levels, each half the size of the one before.
  std::uint32_t samples = 1;  ///< More than one makes a 2D target for multisampling.
  std::string label;          ///< The texture's name in messages.

  bool operator==(const TextureOptions&) const = default;
};

/// Which part of a texture to see, and in what shape. Levels and layers count from its own first.
struct ViewOptions {
  std::uint32_t level = 0;
  std::optional<std::uint32_t> levels;  ///< By default, all that are left.
  std::uint32_t layer = 0;
  std::optional<std::uint32_t> layers;        ///< By default, all that are left.
  std::optional<TextureDimension> dimension;  ///< By default, the same.
  /// Reads and copies the stencil of a format that has one, as `u32`, and not its depth.
  bool stencil = false;
};

/// A box of texels in a texture's first level. `z` counts slices or layers.
struct TexelBox {
  std::uint32_t x = 0, y = 0, z = 0;
  std::optional<std::uint32_t> width, height, depth;  ///< By default, to the texture's edge.
};

/// A shared handle to texels on a device, or to a view of some of them. They start as zeros, and
/// live until the last handle has gone and queued work is done with them.
///
/// Copies take the first level of the handle that they are given. In a buffer or on the host, its
/// rows lie from top to bottom with no padding, and slices or layers one after another.
class Texture {
 public:
  /// No texture; using it is an error.
  Texture() = default;

  /// Whether this refers to a texture at all.
  explicit operator bool() const { return state_ != nullptr; }
  /// Whether both are the same view of the same texture.
  bool operator==(const Texture&) const = default;
  /// The format, size and shape of what this handle sees.
  const TextureOptions& options() const;
  /// `options().format`.
  Format format() const { return options().format; }
  /// `options().width`.
  std::uint32_t width() const { return options().width; }
  /// `options().height`.
  std::uint32_t height() const { return options().height; }
  /// The bytes that a copy of `box` moves.
  std::uint64_t size_bytes(const TexelBox& box = {}) const;
  /// The device that it belongs to.
  Device device() const;

  /// A handle to part of this one. Asking again gives the same view, and allocates nothing.
  Texture view(const ViewOptions& options) const;
  /// One mip level.
  Texture level(std::uint32_t level) const { return view({.level = level, .levels = 1}); }
  /// One layer of an array, or face of a cube, as a 2D texture.
  Texture layer(std::uint32_t layer) const {
    return view({.layer = layer, .layers = 1, .dimension = TextureDimension::d2});
  }

  /// Queues a write of `bytes`, which must fill `box` and are free again on return.
  void write_bytes(std::span<const std::byte> bytes, const TexelBox& box = {}) const;
  /// `write_bytes`, from a vector, span or array of texels or of their channels.
  template <class Range>
  void write(const Range& values, const TexelBox& box = {}) const {
    write_bytes(std::as_bytes(std::span(std::data(values), std::size(values))), box);
  }
  /// Waits for the work that writes this texture, and copies `box` to `bytes`, of the same size.
  void read_bytes(std::span<std::byte> bytes, const TexelBox& box = {}) const;
  /// Waits for the work that writes this texture, and returns its texels or their channels.
  template <class T = std::uint8_t>
  std::vector<T> read(const TexelBox& box = {}) const {
    static_assert(std::is_trivially_copyable_v<T>, "texels are copied as bytes");
    std::vector<T> values(size_bytes(box) / sizeof(T));
    read_bytes(std::as_writable_bytes(std::span(values)), box);
    return values;
  }

  /// Queues a copy from `source`, which must fill `box`.
  void copy_from(const RawBuffer& source, const TexelBox& box = {}) const;
  /// Queues a copy of `box` to `destination`, of the same size.
  void copy_to(const RawBuffer& destination, const TexelBox& box = {}) const;
  /// Queues a copy of the box `from` of `source` to the box `to`, of the same size. The formats
  /// must be the same, but for sRGB, and the boxes must not overlap.
  void copy_from(const Texture& source, const TexelBox& to = {}, const TexelBox& from = {}) const;
  /// Queues filling each level after the first with the one before it, filtered to half its size.
  void make_mips() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::View> state_;
};

/// How a value between texels, or between levels, is found.
enum class Filter : std::uint8_t { nearest, linear };

/// What a coordinate outside 0 to 1 reads.
enum class Wrap : std::uint8_t { clamp, repeat, mirror };

/// A test of a new value against a stored one.
enum class Compare : std::uint8_t {
  never,
  less,
  equal,
  less_equal,
  greater,
  not_equal,
  greater_equal,
  always,
};

/// How to make a sampler.
struct SamplerOptions {
  Filter filter = Filter::linear;
  std::optional<Filter> min_filter;  ///< Where a texture is shrunk; by default, `filter`.
  std::optional<Filter> mip_filter;  ///< Between levels; by default, `filter`.
  Wrap wrap = Wrap::clamp;
  std::optional<Wrap> wrap_v, wrap_w;  ///< Along the second and third axis; by default, `wrap`.
  float min_level = 0;
  float max_level = 32;
  /// Up to this many samples on a slanted surface, as far as the device can.
  std::uint32_t anisotropy = 1;
  std::optional<Compare> compare;  ///< Makes a `sampler_comparison`.

  bool operator==(const SamplerOptions&) const = default;
};

/// A shared handle to a way of reading textures.
class Sampler {
 public:
  /// No sampler; using it is an error.
  Sampler() = default;

  /// Whether this refers to a sampler at all.
  explicit operator bool() const { return state_ != nullptr; }
  /// What it was made with, and the defaults filled in.
  const SamplerOptions& options() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::SamplerState> state_;
};

}  // namespace weft
