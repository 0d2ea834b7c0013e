#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "hal/commands.hpp"
#include "weft/texture.hpp"

namespace weft::hal {

/// The texels of one texture. Its options have a count for `levels`, and have all been checked.
class Image {
 public:
  virtual ~Image() = default;
};

/// Part of an image, as shaders and passes see it. It is destroyed before its image.
class View {
 public:
  virtual ~View() = default;
};

class Sampler {
 public:
  virtual ~Sampler() = default;
};

/// Which part of an image a view is. A 3D image has one layer.
struct ViewRange {
  TextureDimension dimension = TextureDimension::d2;
  std::uint32_t level = 0, levels = 1;
  std::uint32_t layer = 0, layers = 1;
  bool stencil = false;  ///< Whether shaders and buffer copies get the stencil, and not the depth.

  bool operator==(const ViewRange&) const = default;
};

/// Texels of one level, at least one. The third axis counts the slices of a 3D image, or layers.
struct Box {
  const Image* image = nullptr;
  std::uint32_t level = 0;
  std::array<std::uint32_t, 3> origin{}, size{};
  bool stencil = false;  ///< As in a view.
};

/// The largest textures.
struct TextureLimits {
  std::uint32_t size = 16384;  ///< Along an axis of one that is not 3D.
  std::uint32_t size_3d = 2048;
  std::uint32_t layers = 2048;
};

/// The length of an axis at a mip level.
constexpr std::uint32_t size_at(std::uint32_t size, std::uint32_t level) {
  return std::max(size >> level, 1U);
}

/// A device's textures. Its commands go to the device's queue, where `Encoder::barrier` orders them
/// as any others. Any thread may call the `const` functions at any time.
class Textures {
 public:
  virtual ~Textures() = default;

  virtual TextureLimits limits() const = 0;
  virtual FormatSupport support(Format format) const = 0;

  /// The device memory that `image` wants for these options; 0 if it finds its own.
  virtual std::uint64_t bytes_for(const TextureOptions& options) const = 0;
  /// An image in `memory`, which is the start of an allocation. Others may lie there too.
  virtual std::unique_ptr<Image> image(const TextureOptions& options, const Range& memory) = 0;
  virtual std::unique_ptr<View> view(const Image& image, const ViewRange& range) = 0;
  /// Every optional member but `compare` is filled in.
  virtual std::unique_ptr<Sampler> sampler(const SamplerOptions& options) = 0;

  /// Comes before any other command on an image, and again after another has used its memory.
  /// Afterwards the texels are zeros if `zeroed`, and otherwise arbitrary.
  virtual void reset(const Image& image, bool zeroed) = 0;
  /// The texels lie in the range with no padding, from a multiple of 4 and of their size.
  virtual void copy(const Box& destination, const Range& source) = 0;
  virtual void copy(const Range& destination, const Box& source) = 0;
  /// The boxes have one size, and do not overlap. Both depth and stencil are copied.
  virtual void copy(const Box& destination, const Box& source) = 0;
  /// As `Texture::make_mips`, for a colour format that is `filtered` and two levels or more.
  virtual void make_mips(const Image& image, const ViewRange& range) = 0;
};

}  // namespace weft::hal
