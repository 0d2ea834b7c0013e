#pragma once

#include <array>
#include <cstdint>

#include "backends/vulkan/api.hpp"
#include "hal/graphics.hpp"

namespace weft::vulkan {

/// The targets of one pass, in Vulkan's terms.
class Attachments {
 public:
  void assign(const hal::Targets& targets);
  /// What a secondary command buffer is told.
  VkCommandBufferInheritanceRenderingInfoKHR formats() const;
  VkRenderingInfoKHR rendering() const;
  std::uint64_t texels() const { return std::uint64_t{extent_.width} * extent_.height; }

 private:
  std::array<VkRenderingAttachmentInfoKHR, hal::most_color_targets> colors_{};
  std::array<VkFormat, hal::most_color_targets> formats_{};
  std::uint32_t count_ = 0;
  VkRenderingAttachmentInfoKHR depth_{};
  VkFormat depth_format_ = VK_FORMAT_UNDEFINED;
  bool has_stencil_ = false;
  VkSampleCountFlagBits samples_ = VK_SAMPLE_COUNT_1_BIT;
  VkExtent2D extent_{};
};

}  // namespace weft::vulkan
