#include "backends/vulkan/textures.hpp"

#include <algorithm>

namespace weft::vulkan {
namespace {

constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageLayout as_source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout as_destination = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;

VkImageSubresourceRange all_of(VkImageAspectFlags aspects) {
  return {aspects, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS};
}

VkImageSubresourceLayers layers_of(const hal::Box& box, VkImageAspectFlags aspects) {
  if (image_of(*box.image).is_3d()) return {aspects, box.level, 0, 1};
  return {aspects, box.level, box.origin[2], box.size[2]};
}

VkOffset3D origin_of(const hal::Box& box) {
  const auto [x, y, z] = box.origin;
  return {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y),
          image_of(*box.image).is_3d() ? static_cast<std::int32_t>(z) : 0};
}

VkBufferImageCopy between(const hal::Box& box, const hal::Range& buffer) {
  const Image& image = image_of(*box.image);
  return {.bufferOffset = in_buffer(buffer).offset,
          .imageSubresource = layers_of(box, image.aspect(box.stencil)),
          .imageOffset = origin_of(box),
          .imageExtent = {box.size[0], box.size[1], image.is_3d() ? box.size[2] : 1}};
}

bool share_a_layer(const hal::Box& a, const hal::Box& b) {
  const VkImageSubresourceLayers first = layers_of(a, 0), second = layers_of(b, 0);
  return a.image == b.image && a.level == b.level &&
         first.baseArrayLayer < second.baseArrayLayer + second.layerCount &&
         second.baseArrayLayer < first.baseArrayLayer + first.layerCount;
}

}  // namespace

hal::TextureLimits Textures::limits() const {
  const VkPhysicalDeviceLimits& limits = context_.adapter.limits;
  return {.size = std::min({limits.maxImageDimension1D, limits.maxImageDimension2D,
                            limits.maxImageDimensionCube, limits.maxFramebufferWidth,
                            limits.maxFramebufferHeight}),
          .size_3d = limits.maxImageDimension3D,
          .layers = limits.maxImageArrayLayers};
}

std::uint64_t Textures::bytes_for(const TextureOptions& options) const {
  return Image(context_, format(options.format), options).room(allocator_);
}

std::unique_ptr<hal::Image> Textures::image(const TextureOptions& options,
                                            const hal::Range& memory) {
  auto image = std::make_unique<Image>(context_, format(options.format), options);
  image->place(allocator_, memory);
  return image;
}

std::unique_ptr<hal::View> Textures::view(const hal::Image& image, const hal::ViewRange& range) {
  return std::make_unique<View>(context_, image_of(image), range);
}

std::unique_ptr<hal::Sampler> Textures::sampler(const SamplerOptions& options) {
  return std::make_unique<Sampler>(context_, options, samplers_);
}

void Textures::reset(const hal::Image& image, bool zeroed) {
  const Image& own = image_of(image);
  const Part whole{own.handle(), all_of(own.format().aspects)};
  VkCommandBuffer commands = begin_transfer();
  change_layout(whole, VK_IMAGE_LAYOUT_UNDEFINED, zeroed ? as_destination : general);
  if (!zeroed) return stream_.count(1);
  if (whole.range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT) {
    const VkClearColorValue zeros{};
    context_.api.vkCmdClearColorImage(commands, whole.image, as_destination, &zeros, 1,
                                      &whole.range);
  } else {
    const VkClearDepthStencilValue zeros{};
    context_.api.vkCmdClearDepthStencilImage(commands, whole.image, as_destination, &zeros, 1,
                                             &whole.range);
  }
  change_layout(whole, as_destination, general);
  stream_.count(1);
}

void Textures::copy(const hal::Box& destination, const hal::Range& source) {
  const Part to = part_of(destination);
  const VkBufferImageCopy region = between(destination, source);
  VkCommandBuffer commands = begin_transfer();
  change_layout(to, general, as_destination);
  context_.api.vkCmdCopyBufferToImage(commands, region_of(source).buffer, to.image, as_destination,
                                      1, &region);
  change_layout(to, as_destination, general);
  count(destination);
}

void Textures::copy(const hal::Range& destination, const hal::Box& source) {
  const Part from = part_of(source);
  const VkBufferImageCopy region = between(source, destination);
  VkCommandBuffer commands = begin_transfer();
  change_layout(from, general, as_source);
  context_.api.vkCmdCopyImageToBuffer(commands, from.image, as_source,
                                      region_of(destination).buffer, 1, &region);
  change_layout(from, as_source, general);
  count(source);
}

void Textures::copy(const hal::Box& destination, const hal::Box& source) {
  const Part to = part_of(destination), from = part_of(source);
  const bool has_slices = image_of(*source.image).is_3d() || image_of(*destination.image).is_3d();
  const VkImageCopy region{
      .srcSubresource = layers_of(source, from.range.aspectMask),
      .srcOffset = origin_of(source),
      .dstSubresource = layers_of(destination, to.range.aspectMask),
      .dstOffset = origin_of(destination),
      .extent = {source.size[0], source.size[1], has_slices ? source.size[2] : 1}};
  VkCommandBuffer commands = begin_transfer();
  if (share_a_layer(destination, source)) {
    context_.api.vkCmdCopyImage(commands, from.image, general, to.image, general, 1, &region);
  } else {
    change_layout(from, general, as_source);
    change_layout(to, general, as_destination);
    context_.api.vkCmdCopyImage(commands, from.image, as_source, to.image, as_destination, 1,
                                &region);
    change_layout(from, as_source, general);
    change_layout(to, as_destination, general);
  }
  count(source);
}

void Textures::make_mips(const hal::Image& image, const hal::ViewRange& range) {
  constexpr VkImageAspectFlags color = VK_IMAGE_ASPECT_COLOR_BIT;
  const Image& own = image_of(image);
  const auto levels = [&](std::uint32_t first, std::uint32_t count) {
    return Part{own.handle(), {color, first, count, range.layer, range.layers}};
  };
  VkCommandBuffer commands = begin_transfer();
  change_layout(levels(range.level, 1), general, as_source);
  change_layout(levels(range.level + 1, range.levels - 1), general, as_destination);
  for (std::uint32_t level = range.level + 1; level < range.level + range.levels; ++level) {
    const VkImageBlit region{.srcSubresource = {color, level - 1, range.layer, range.layers},
                             .srcOffsets = {{}, own.end(level - 1)},
                             .dstSubresource = {color, level, range.layer, range.layers},
                             .dstOffsets = {{}, own.end(level)}};
    context_.api.vkCmdBlitImage(commands, own.handle(), as_source, own.handle(), as_destination, 1,
                                &region, VK_FILTER_LINEAR);
    change_layout(levels(level, 1), as_destination, as_source);
  }
  change_layout(levels(range.level, range.levels), as_source, general);
  stream_.count(range.levels);
}

void Textures::release_to_window(VkImage image) {
  begin_transfer();
  change_layout({image, all_of(VK_IMAGE_ASPECT_COLOR_BIT)}, general,
                VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

Textures::Part Textures::part_of(const hal::Box& box) {
  const Image& image = image_of(*box.image);
  const VkImageSubresourceLayers layers = layers_of(box, image.format().aspects);
  return {image.handle(),
          {layers.aspectMask, box.level, 1, layers.baseArrayLayer, layers.layerCount}};
}

// A change of layout writes an image, even one that the device layer takes to be only read. So a
// transfer has a barrier on each side.
VkCommandBuffer Textures::begin_transfer() {
  CommandBuffer& commands = stream_.open();
  commands.barrier();
  commands.enter(Debts::transfer);
  commands.barrier();
  return commands.handle();
}

void Textures::count(const hal::Box& moved) {
  const auto [width, height, depth] = moved.size;
  stream_.count(1 + (std::uint64_t{width} * height * depth >> 16));
}

void Textures::change_layout(const Part& part, VkImageLayout from, VkImageLayout to) {
  const VkImageMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
      .oldLayout = from,
      .newLayout = to,
      .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
      .image = part.image,
      .subresourceRange = part.range};
  context_.api.vkCmdPipelineBarrier(stream_.open().handle(), VK_PIPELINE_STAGE_TRANSFER_BIT,
                                    VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, nullptr, 0, nullptr, 1,
                                    &barrier);
}

}  // namespace weft::vulkan
