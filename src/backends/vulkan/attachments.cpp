#include "backends/vulkan/attachments.hpp"

#include <algorithm>
#include <limits>

#include "backends/vulkan/image.hpp"

namespace weft::vulkan {
namespace {

template <class Integer>
Integer saturated(double value) {
  using Range = std::numeric_limits<Integer>;
  return value > Range::min() ? static_cast<Integer>(std::min<double>(value, Range::max()))
                              : Range::min();
}

VkClearValue clear_value_of(const Image& image, const Color& color) {
  VkClearValue value{};
  if (image.format().aspects != VK_IMAGE_ASPECT_COLOR_BIT) {
    value.depthStencil = {static_cast<float>(color.r), saturated<std::uint8_t>(color.g)};
    return value;
  }
  const std::array channels = {color.r, color.g, color.b, color.a};
  if (image.scalar() == DType::u32) {
    std::ranges::transform(channels, value.color.uint32, saturated<std::uint32_t>);
  } else if (image.scalar() == DType::i32) {
    std::ranges::transform(channels, value.color.int32, saturated<std::int32_t>);
  } else {
    std::ranges::copy(channels, value.color.float32);
  }
  return value;
}

VkRenderingAttachmentInfoKHR attachment_of(const hal::Attachment& target) {
  const View& view = view_of(*target.view);
  VkRenderingAttachmentInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO_KHR,
      .imageView = view.for_passes(),
      .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
      .loadOp =
          target.load == Load::clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
      .storeOp = target.discard ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE,
      .clearValue = clear_value_of(view.image(), target.clear)};
  if (target.resolve == nullptr) return info;
  info.resolveMode = view.image().scalar() == DType::f32 ? VK_RESOLVE_MODE_AVERAGE_BIT
                                                         : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
  info.resolveImageView = view_of(*target.resolve).for_passes();
  info.resolveImageLayout = VK_IMAGE_LAYOUT_GENERAL;
  return info;
}

}  // namespace

void Attachments::assign(const hal::Targets& targets) {
  count_ = targets.colors.size();
  extent_ = {targets.width, targets.height};
  for (std::uint32_t i = 0; i < count_; ++i) {
    colors_.at(i) = attachment_of(targets.colors[i]);
    formats_.at(i) = view_of(*targets.colors[i].view).image().format().handle;
  }
  const bool has_depth = targets.depth.view != nullptr;
  const Image& image = view_of(*(has_depth ? targets.depth : targets.colors[0]).view).image();
  samples_ = image.samples();
  depth_format_ = has_depth ? image.format().handle : VK_FORMAT_UNDEFINED;
  has_stencil_ = (image.format().aspects & VK_IMAGE_ASPECT_STENCIL_BIT) != 0;
  if (has_depth) depth_ = attachment_of(targets.depth);
}

VkCommandBufferInheritanceRenderingInfoKHR Attachments::formats() const {
  return {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO_KHR,
          .colorAttachmentCount = count_,
          .pColorAttachmentFormats = formats_.data(),
          .depthAttachmentFormat = depth_format_,
          .stencilAttachmentFormat = has_stencil_ ? depth_format_ : VK_FORMAT_UNDEFINED,
          .rasterizationSamples = samples_};
}

VkRenderingInfoKHR Attachments::rendering() const {
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO_KHR,
          .flags = VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT_KHR,
          .renderArea = {.extent = extent_},
          .layerCount = 1,
          .colorAttachmentCount = count_,
          .pColorAttachments = colors_.data(),
          .pDepthAttachment = depth_format_ != VK_FORMAT_UNDEFINED ? &depth_ : nullptr,
          .pStencilAttachment = has_stencil_ ? &depth_ : nullptr};
}

}  // namespace weft::vulkan
