#include "backends/metal/surface.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "backends/metal/formats.hpp"
#include "backends/metal/image.hpp"

namespace weft::metal {
namespace {

/// A `CAMetalLayer`, with the messages that metal-cpp lacks.
class Layer : public NS::Referencing<Layer, CA::MetalLayer> {
 public:
  bool is_metal_layer() const {
    return send<bool>("isKindOfClass:", objc_lookUpClass("CAMetalLayer"));
  }
  /// In pixels.
  std::array<std::uint32_t, 2> size() const {
    const CGSize points = send<CGRect>("bounds").size;
    const auto scale = send<CGFloat>("contentsScale");
    const auto pixels = [&](CGFloat length) {
      return static_cast<std::uint32_t>(std::clamp(std::round(length * scale), 0.0, 1e9));
    };
    return {pixels(points.width), pixels(points.height)};
  }
  void set_waits_for_refresh(bool waits) const { send<void>("setDisplaySyncEnabled:", waits); }
  void set_drawables(NS::UInteger count) const { send<void>("setMaximumDrawableCount:", count); }

 private:
  template <class Result, class... Arguments>
  Result send(const char* selector, Arguments... arguments) const {
    return NS::Object::sendMessage<Result>(this, sel_registerName(selector), arguments...);
  }
};

// A layer hands out its textures one at a time, so the frames are one image that stands for each.
class Surface final : public hal::Surface {
 public:
  Surface(const Gpu& gpu, Queue& queue, Ref<Layer> layer)
      : gpu_(gpu), queue_(queue), layer_(std::move(layer)) {}
  ~Surface() override {
    const Pool pool;
    drop_frame();
  }

  std::vector<Format> formats() override {
    return {Format::bgra8unorm_srgb, Format::bgra8unorm, Format::rgb10a2unorm, Format::rgba16float};
  }
  std::vector<PresentMode> modes() override { return {PresentMode::fifo, PresentMode::immediate}; }
  std::optional<std::array<std::uint32_t, 2>> size() override {
    const Pool pool;
    return layer_->size();
  }

  hal::Frames configure(const SurfaceOptions& options) override {
    const Pool pool;
    drop_frame();
    width_ = std::min(options.width, hal::TextureLimits{}.size);
    height_ = std::min(options.height, hal::TextureLimits{}.size);
    if (width_ == 0 || height_ == 0) return {};
    layer_->setDevice(gpu_.device.get());
    layer_->setPixelFormat(pixel_format(options.format));
    layer_->setFramebufferOnly(false);  // Frames can be copied and sampled.
    layer_->setDrawableSize({static_cast<CGFloat>(width_), static_cast<CGFloat>(height_)});
    layer_->set_waits_for_refresh(options.mode != PresentMode::immediate);
    layer_->set_drawables(options.frames_in_flight == 1 ? 2 : 3);  // No other count is allowed.
    hal::Frames frames{width_, height_, support_of(gpu_, options.format)};
    frames.uses.sample_counts = 1;
    frames.images.push_back(std::make_unique<Image>(
        TextureOptions{.format = options.format, .width = width_, .height = height_}, texture_));
    return frames;
  }

  // The layer gives up after a second.
  hal::Acquired acquire() override {
    const Pool pool;
    drop_frame();
    CA::MetalDrawable* drawable = layer_->nextDrawable();
    if (drawable == nullptr) return {hal::Acquired::Status::hidden};
    MTL::Texture* texture = drawable->texture();
    if (texture->width() != width_ || texture->height() != height_) {
      return {hal::Acquired::Status::out_of_date};
    }
    drawable_ = kept(drawable);
    *texture_ = kept(texture);
    return {};
  }

  /// A drawable is free by the time that it is handed out.
  void begin(std::size_t /*image*/) override {}

  bool present(std::size_t /*image*/) override {
    const Pool pool;
    queue_.commands().presentDrawable(drawable_.get());
    drop_frame();
    return true;
  }

 private:
  /// The layer takes a drawable back only when nothing refers to it.
  void drop_frame() {
    texture_->reset();
    drawable_.reset();
  }

  const Gpu& gpu_;
  Queue& queue_;
  Ref<Layer> layer_;
  Ref<CA::MetalDrawable> drawable_;
  Image::Frame texture_ = std::make_shared<Ref<MTL::Texture>>();
  std::uint32_t width_ = 0, height_ = 0;
};

}  // namespace

std::unique_ptr<hal::Surface> make_surface(const Gpu& gpu, Queue& queue,
                                           const NativeWindow& window) {
  const Pool pool;
  const auto* given = std::get_if<MetalLayer>(&window);
  auto* layer = given == nullptr ? nullptr : static_cast<Layer*>(given->layer);
  if (layer == nullptr || !layer->is_metal_layer()) {
    fail(ErrorCode::unsupported, "surface: Metal shows frames only in a CAMetalLayer");
  }
  return std::make_unique<Surface>(gpu, queue, kept(layer));
}

}  // namespace weft::metal
