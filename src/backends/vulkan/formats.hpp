#pragma once

#include <vector>

#include "backends/vulkan/context.hpp"
#include "weft/texture.hpp"

namespace weft::vulkan {

/// What one of Weft's formats is on a device.
struct DeviceFormat {
  VkFormat handle = VK_FORMAT_UNDEFINED;
  VkImageAspectFlags aspects = 0;
  FormatSupport support;

  /// Every use that `support` allows an image of this shape.
  VkImageUsageFlags usage(VkImageType type, std::uint32_t samples) const;
};

/// One for each `Format`, in its order.
std::vector<DeviceFormat> device_formats(const Context& context);

}  // namespace weft::vulkan
