#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "backends/vulkan/commands.hpp"
#include "backends/vulkan/image.hpp"

namespace weft::vulkan {

/// Makes images, and queues the commands that fill and copy them.
class Textures final : public hal::Textures {
 public:
  Textures(CommandPool& pool, Stream& stream)
      : context_(pool.context), allocator_(pool.allocator), stream_(stream) {}

  hal::TextureLimits limits() const override;
  FormatSupport support(Format format) const override { return this->format(format).support; }
  std::uint64_t bytes_for(const TextureOptions& options) const override;
  std::unique_ptr<hal::Image> image(const TextureOptions& options,
                                    const hal::Range& memory) override;
  std::unique_ptr<hal::View> view(const hal::Image& image, const hal::ViewRange& range) override;
  std::unique_ptr<hal::Sampler> sampler(const SamplerOptions& options) override;
  void reset(const hal::Image& image, bool zeroed) override;
  void copy(const hal::Box& destination, const hal::Range& source) override;
  void copy(const hal::Range& destination, const hal::Box& source) override;
  void copy(const hal::Box& destination, const hal::Box& source) override;
  void make_mips(const hal::Image& image, const hal::ViewRange& range) override;

  const DeviceFormat& format(Format format) const {
    return formats_.at(static_cast<std::size_t>(format));
  }
  /// Readies one of a swapchain's images to be shown, after all that is queued.
  void release_to_window(VkImage image);

 private:
  /// Some levels and layers of an image.
  struct Part {
    VkImage image;
    VkImageSubresourceRange range;
  };

  static Part part_of(const hal::Box& box);
  VkCommandBuffer begin_transfer();
  void count(const hal::Box& moved);
  void change_layout(const Part& part, VkImageLayout from, VkImageLayout to);

  const Context& context_;
  const Allocator& allocator_;
  Stream& stream_;
  std::vector<DeviceFormat> formats_ = device_formats(context_);
  std::atomic<std::uint32_t> samplers_ = 0;
};

}  // namespace weft::vulkan
