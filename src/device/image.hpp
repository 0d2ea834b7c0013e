#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device/block.hpp"
#include "hal/textures.hpp"
#include "weft/texture.hpp"

// What is behind textures and samplers. A texture lies in a block, so it is pooled, counted and
// ordered as a buffer is.

namespace weft::detail {

class Image;

/// What a `Texture` refers to. It lasts as long as its image, and never changes.
struct View {
  /// Whether the two have memory in common.
  bool overlaps(const View& other) const;

  Image& image;
  hal::ViewRange range;
  TextureOptions options;  ///< Of this part alone.
  const hal::View* native = nullptr;
};

/// A texture and its views.
class Image : public std::enable_shared_from_this<Image> {
 public:
  /// `options` are from `checked_options`. `memory` is a whole buffer, which may be empty.
  Image(TextureOptions options, RawBuffer memory, std::unique_ptr<hal::Image> native,
        const FormatSupport& support);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;
  ~Image();

  DeviceState& device() const { return memory_.block->device; }
  const TextureOptions& options() const { return options_; }
  const FormatSupport& support() const { return support_; }
  const Slice& memory() const { return memory_; }
  const hal::Image& native() const { return *natives_->image; }
  /// "the texture", with its label if it has one.
  std::string description() const;
  /// An error that starts with `operation`, if the block was released. Needs the lock.
  void require_live(std::string_view operation) const;

  /// A handle to a part, which must exist. Takes the lock.
  Texture view(const hal::ViewRange& range);
  Texture whole();
  /// Queues `hal::Textures::reset`. Takes the lock.
  void reset(bool zeroed) const;

 private:
  struct Natives {
    std::unique_ptr<hal::Image> image;
    std::vector<std::unique_ptr<hal::View>> views;
  };

  TextureOptions options_;
  RawBuffer owner_;
  Slice memory_;
  FormatSupport support_;
  std::shared_ptr<Natives> natives_;
  std::list<View> views_;
};

/// What a `Sampler` refers to.
struct SamplerState : std::enable_shared_from_this<SamplerState> {
  SamplerState(DeviceState& owner, const SamplerOptions& filled) : device(owner), options(filled) {}
  SamplerState(const SamplerState&) = delete;
  SamplerState& operator=(const SamplerState&) = delete;
  ~SamplerState() { device.queue.retire(std::move(native)); }

  DeviceState& device;
  const SamplerOptions options;
  std::shared_ptr<hal::Sampler> native;
};

/// The driver's textures, or else the plain ones.
hal::Textures& textures_of(DeviceState& device);

/// The view that `texture` refers to; an error that starts with `operation` if there is none.
const View& view_of(const Texture& texture, std::string_view operation);

/// `options` with a count for `levels`; an error unless the device can have such a texture.
TextureOptions checked_options(DeviceState& device, TextureOptions options);

/// An image in `memory`, a whole buffer of at least `hal::Textures::bytes_for` bytes, which other
/// images may lie in too. It must be `reset` before it is used.
std::shared_ptr<Image> place_image(const TextureOptions& checked, RawBuffer memory);

/// Why `view` cannot be bound to a texture variable; empty if it can.
std::string texture_mismatch(const View& view, const BindingInfo& variable);

}  // namespace weft::detail
