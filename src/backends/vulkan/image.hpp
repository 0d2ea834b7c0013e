#pragma once

#include <atomic>
#include <cstdint>

#include "backends/vulkan/formats.hpp"
#include "backends/vulkan/memory.hpp"
#include "hal/textures.hpp"

// Images, views and samplers. Between commands every image is in the general layout, so that
// nothing about it needs to be tracked and only the device layer's hazards call for barriers.

namespace weft::vulkan {

class Image final : public hal::Image {
 public:
  /// An image with no memory yet. `format` outlives it.
  Image(const Context& context, const DeviceFormat& format, const TextureOptions& options);
  /// One of a swapchain's, which keeps it.
  Image(const Context& context, const DeviceFormat& format, const TextureOptions& options,
        VkImage borrowed);

  /// The bytes of an allocation that it is sure to fit in; 0 if it cannot lie among buffers.
  std::uint64_t room(const Allocator& allocator) const;
  /// Puts it in `memory` if that suits it, and otherwise in memory of its own.
  void place(const Allocator& allocator, const hal::Range& memory);

  VkImage handle() const { return handle_; }
  const DeviceFormat& format() const { return format_; }
  /// What its channels are read as.
  DType scalar() const { return scalar_; }
  VkSampleCountFlagBits samples() const { return samples_; }
  bool is_3d() const { return is_3d_; }
  /// The texels of one layer at `level`.
  VkOffset3D end(std::uint32_t level) const;
  /// The one aspect that shaders and buffer copies see.
  VkImageAspectFlags aspect(bool stencil) const;

 private:
  struct Needs {
    VkMemoryRequirements memory;
    bool is_dedicated;
  };
  Needs needs() const;

  const Context& context_;
  const DeviceFormat& format_;
  DType scalar_;
  VkSampleCountFlagBits samples_;
  bool is_3d_;
  VkExtent3D extent_;
  VkImage handle_;
  Owned<VkDeviceMemory> own_memory_;
  Owned<VkImage> own_;
};

class View final : public hal::View {
 public:
  View(const Context& context, const Image& image, const hal::ViewRange& range);

  const Image& image() const { return image_; }
  VkImageView for_shaders() const { return one_aspect_.handle; }
  VkImageView for_passes() const {
    return both_aspects_.handle != VK_NULL_HANDLE ? both_aspects_.handle : one_aspect_.handle;
  }

 private:
  const Image& image_;
  Owned<VkImageView> one_aspect_, both_aspects_;
};

class Sampler final : public hal::Sampler {
 public:
  /// `count` is that of the device's samplers, which is limited.
  Sampler(const Context& context, const SamplerOptions& options, std::atomic<std::uint32_t>& count);
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler() override { --count_; }

  VkSampler handle() const { return sampler_.handle; }

 private:
  std::atomic<std::uint32_t>& count_;
  Owned<VkSampler> sampler_;
};

inline const Image& image_of(const hal::Image& image) { return static_cast<const Image&>(image); }
inline const View& view_of(const hal::View& view) { return static_cast<const View&>(view); }
inline const Sampler& sampler_of(const hal::Sampler& sampler) {
  return static_cast<const Sampler&>(sampler);
}

/// The two have one order.
inline VkCompareOp compare_op(Compare compare) { return static_cast<VkCompareOp>(compare); }

}  // namespace weft::vulkan
