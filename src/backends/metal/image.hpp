#pragma once

#include <memory>
#include <utility>

#include "backends/metal/api.hpp"
#include "hal/textures.hpp"

namespace weft::metal {

/// Metal's name for a shape.
MTL::TextureType texture_type(TextureDimension dimension, std::uint32_t samples);

/// A texture, or a window's frame, which is another texture each time.
class Image final : public hal::Image {
 public:
  /// Where a surface keeps the texture of its latest frame.
  using Frame = std::shared_ptr<Ref<MTL::Texture>>;

  Image(TextureOptions options, Ref<MTL::Texture> texture)
      : options_(std::move(options)), texture_(std::move(texture)) {}
  Image(TextureOptions options, Frame frame)
      : options_(std::move(options)), frame_(std::move(frame)) {}

  const TextureOptions& options() const { return options_; }
  bool is_frame() const { return frame_ != nullptr; }
  bool is_3d() const { return options_.dimension == TextureDimension::d3; }
  MTL::Texture* texture() const { return is_frame() ? frame_->get() : texture_.get(); }
  hal::ViewRange whole() const;
  /// Part of it as a texture, whose bytes are read as `format`. Needs a `Pool`.
  Ref<MTL::Texture> part(const hal::ViewRange& range, Format format) const;

 private:
  TextureOptions options_;
  Ref<MTL::Texture> texture_;
  Frame frame_;
};

class View final : public hal::View {
 public:
  View(const Image& image, const hal::ViewRange& range);

  const Image& image() const { return image_; }
  const hal::ViewRange& range() const { return range_; }
  /// What shaders take.
  Ref<MTL::Texture> texture() const;

 private:
  const Image& image_;
  hal::ViewRange range_;
  Ref<MTL::Texture> texture_;  ///< Null for a frame.
};

struct Sampler final : hal::Sampler {
  Ref<MTL::SamplerState> state;
};

/// What an encoder takes for a view.
inline Ref<MTL::Texture> texture_of(const hal::View& view) {
  return static_cast<const View&>(view).texture();
}

/// What an encoder takes for a sampler.
inline const MTL::SamplerState* state_of(const hal::Sampler& sampler) {
  return static_cast<const Sampler&>(sampler).state.get();
}

}  // namespace weft::metal
