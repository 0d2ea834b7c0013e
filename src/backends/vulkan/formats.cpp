#include "backends/vulkan/formats.hpp"

#include <array>

#include "base/texel_format.hpp"

namespace weft::vulkan {
namespace {

// In `Format`'s order.
// clang-format off
constexpr std::array handles = {
    VK_FORMAT_UNDEFINED,
    VK_FORMAT_R8_UNORM, VK_FORMAT_R8_SNORM, VK_FORMAT_R8_UINT, VK_FORMAT_R8_SINT,
    VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8_SNORM, VK_FORMAT_R8G8_UINT, VK_FORMAT_R8G8_SINT,
    VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SNORM, VK_FORMAT_R8G8B8A8_UINT,
    VK_FORMAT_R8G8B8A8_SINT,
    VK_FORMAT_R16_UNORM, VK_FORMAT_R16_SNORM, VK_FORMAT_R16_UINT, VK_FORMAT_R16_SINT,
    VK_FORMAT_R16_SFLOAT,
    VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16_SNORM, VK_FORMAT_R16G16_UINT, VK_FORMAT_R16G16_SINT,
    VK_FORMAT_R16G16_SFLOAT,
    VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SNORM, VK_FORMAT_R16G16B16A16_UINT,
    VK_FORMAT_R16G16B16A16_SINT, VK_FORMAT_R16G16B16A16_SFLOAT,
    VK_FORMAT_R32_UINT, VK_FORMAT_R32_SINT, VK_FORMAT_R32_SFLOAT,
    VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32_SFLOAT,
    VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32G32B32A32_SINT, VK_FORMAT_R32G32B32A32_SFLOAT,
    VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_A2B10G10R10_UNORM_PACK32,
    VK_FORMAT_A2B10G10R10_UINT_PACK32, VK_FORMAT_B10G11R11_UFLOAT_PACK32,
    VK_FORMAT_R8G8B8A8_SRGB, VK_FORMAT_B8G8R8A8_SRGB,
    VK_FORMAT_D16_UNORM, VK_FORMAT_D32_SFLOAT, VK_FORMAT_D24_UNORM_S8_UINT,
    VK_FORMAT_D32_SFLOAT_S8_UINT};
// clang-format on
static_assert(handles.size() == static_cast<std::size_t>(Format::depth32float_stencil8) + 1);

DeviceFormat describe(const Context& context, VkFormat handle, const FormatInfo& info) {
  const Instance& instance = context.instance;
  VkFormatProperties properties{};
  instance.vkGetPhysicalDeviceFormatProperties(context.adapter.handle, handle, &properties);
  const auto has = [&](VkFormatFeatureFlags all) {
    return (properties.optimalTilingFeatures & all) == all;
  };
  DeviceFormat format{handle, info.depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT};
  if (info.stencil) format.aspects |= VK_IMAGE_ASPECT_STENCIL_BIT;
  if (!has(VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
           VK_FORMAT_FEATURE_TRANSFER_DST_BIT)) {
    return format;
  }
  const bool blits = has(VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT);
  // SPIR-V has no name for this format, so a shader must do without one.
  const bool is_named = handle != VK_FORMAT_B8G8R8A8_UNORM ||
                        context.adapter.features.core.features.shaderStorageImageWriteWithoutFormat;
  format.support = {
      .sampled = true,
      .filtered = has(VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) && (info.depth || blits),
      .storage = has(VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) && is_named && !info.srgb && !info.depth,
      .target = has(info.depth ? VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT
                               : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT),
      .blended = has(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) && info.scalar == DType::f32};
  VkImageFormatProperties multisampled{};
  if (format.support.target &&
      instance.vkGetPhysicalDeviceImageFormatProperties(
          context.adapter.handle, handle, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL,
          format.usage(VK_IMAGE_TYPE_2D, 4), 0, &multisampled) == VK_SUCCESS) {
    format.support.sample_counts |= multisampled.sampleCounts;
  }
  return format;
}

}  // namespace

VkImageUsageFlags DeviceFormat::usage(VkImageType type, std::uint32_t samples) const {
  VkImageUsageFlags all = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                          VK_IMAGE_USAGE_SAMPLED_BIT;
  if (support.storage && samples == 1) all |= VK_IMAGE_USAGE_STORAGE_BIT;
  if (support.target && type == VK_IMAGE_TYPE_2D) {
    all |= aspects == VK_IMAGE_ASPECT_COLOR_BIT ? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
                                                : VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  }
  return all;
}

std::vector<DeviceFormat> device_formats(const Context& context) {
  std::vector<DeviceFormat> formats(handles.size());
  for (std::size_t index = 1; index < handles.size(); ++index) {
    formats[index] = describe(context, handles[index], texel_formats()[index]);
  }
  // Every device draws to one of these two.
  DeviceFormat& at_least_24 = formats[static_cast<std::size_t>(Format::depth24plus_stencil8)];
  if (!at_least_24.support.target) at_least_24 = formats.back();
  return formats;
}

}  // namespace weft::vulkan
