#include "backends/vulkan/image.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/format.hpp"
#include "base/rounding.hpp"
#include "base/texel_format.hpp"

namespace weft::vulkan {
namespace {

VkImageType type_of(TextureDimension dimension) {
  if (dimension == TextureDimension::d1) return VK_IMAGE_TYPE_1D;
  return dimension == TextureDimension::d3 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
}

void require_within(const Context& context, const VkImageCreateInfo& info, Format format) {
  VkImageFormatProperties most{};
  const VkResult result = context.instance.vkGetPhysicalDeviceImageFormatProperties(
      context.adapter.handle, info.format, info.imageType, info.tiling, info.usage, info.flags,
      &most);
  const auto [width, height, depth] = info.extent;
  if (result == VK_SUCCESS && width <= most.maxExtent.width && height <= most.maxExtent.height &&
      depth <= most.maxExtent.depth && info.mipLevels <= most.maxMipLevels &&
      info.arrayLayers <= most.maxArrayLayers &&
      std::uint64_t{width} * height * depth * info.arrayLayers * info.samples *
              std::max(info_of(format).bytes, 1U) <=
          std::min(most.maxResourceSize, context.adapter.allocation_bytes)) {
    return;
  }
  fail(result == VK_SUCCESS ? ErrorCode::limit_exceeded : ErrorCode::unsupported,
       "texture: {} has no textures of {} that are {} by {} by {}", context.adapter.info.name,
       info_of(format).name, width, height, depth * info.arrayLayers);
}

VkFilter filter_of(Filter filter) {
  return filter == Filter::linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
}

VkSamplerAddressMode mode_of(Wrap wrap) {
  if (wrap == Wrap::clamp) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return wrap == Wrap::repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT
                              : VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
}

}  // namespace

Image::Image(const Context& context, const DeviceFormat& format, const TextureOptions& options,
             VkImage borrowed)
    : context_(context),
      format_(format),
      scalar_(info_of(options.format).scalar),
      samples_(static_cast<VkSampleCountFlagBits>(options.samples)),
      is_3d_(options.dimension == TextureDimension::d3),
      extent_{options.width, options.height, is_3d_ ? options.depth : 1},
      handle_(borrowed),
      own_memory_(context.api.device, context.api.vkFreeMemory),
      own_(context.api.device, context.api.vkDestroyImage) {}

Image::Image(const Context& context, const DeviceFormat& format, const TextureOptions& options)
    : Image(context, format, options, VK_NULL_HANDLE) {
  const VkImageType type = type_of(options.dimension);
  const bool may_be_cube = type == VK_IMAGE_TYPE_2D && options.width == options.height &&
                           options.depth >= 6 && options.samples == 1;
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = may_be_cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = type,
      .format = format.handle,
      .extent = extent_,
      .mipLevels = options.levels,
      .arrayLayers = is_3d_ ? 1 : options.depth,
      .samples = samples_,
      .usage = format.usage(type, options.samples)};
  require_within(context, info, options.format);
  check(context.api.vkCreateImage(context.api.device, &info, nullptr, &own_.handle),
        "make a texture");
  handle_ = own_.handle;
}

/// Its ends are kept from the pages of any buffer, as some devices demand.
Image::Needs Image::needs() const {
  VkMemoryDedicatedRequirements dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_REQUIREMENTS};
  VkMemoryRequirements2 all{VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2, &dedicated};
  const VkImageMemoryRequirementsInfo2 which{
      .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, .image = handle_};
  context_.api.vkGetImageMemoryRequirements2(context_.api.device, &which, &all);
  VkMemoryRequirements& memory = all.memoryRequirements;
  memory.alignment = std::max(memory.alignment, context_.adapter.limits.bufferImageGranularity);
  return {memory, dedicated.requiresDedicatedAllocation != VK_FALSE};
}

std::uint64_t Image::room(const Allocator& allocator) const {
  const auto [memory, is_dedicated] = needs();
  const bool suits = (memory.memoryTypeBits >> allocator.device_types().front() & 1) != 0;
  return is_dedicated || !suits ? 0 : round_up(memory.size, memory.alignment) + memory.alignment;
}

void Image::place(const Allocator& allocator, const hal::Range& memory) {
  const Api& api = context_.api;
  const auto [wanted, is_dedicated] = needs();
  if (memory.size != 0 && !is_dedicated) {
    const Region& region = region_of(memory);
    const Slab& slab = *region.slab;
    if (slab.memories.size() == 1 && (wanted.memoryTypeBits >> slab.type & 1) != 0) {
      return check(api.vkBindImageMemory(api.device, handle_, slab.memories.front(),
                                         round_up(region.offset, wanted.alignment)),
                   "give a texture memory");
    }
  }
  const std::vector<std::uint32_t>& types = allocator.device_types();
  const std::uint32_t bits = wanted.memoryTypeBits;
  const auto best = std::ranges::find_if(types, [&](auto type) { return (bits >> type & 1) != 0; });
  const VkMemoryDedicatedAllocateInfo alone{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .image = handle_};
  const VkMemoryAllocateInfo info{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = &alone,
      .allocationSize = wanted.size,
      .memoryTypeIndex =
          best != types.end() ? *best : static_cast<std::uint32_t>(std::countr_zero(bits))};
  check(api.vkAllocateMemory(api.device, &info, nullptr, &own_memory_.handle),
        "give a texture memory");
  check(api.vkBindImageMemory(api.device, handle_, own_memory_.handle, 0), "give a texture memory");
}

VkOffset3D Image::end(std::uint32_t level) const {
  const auto at = [&](std::uint32_t size) {
    return static_cast<std::int32_t>(hal::size_at(size, level));
  };
  return {at(extent_.width), at(extent_.height), at(extent_.depth)};
}

VkImageAspectFlags Image::aspect(bool stencil) const {
  constexpr VkImageAspectFlags only_stencil = VK_IMAGE_ASPECT_STENCIL_BIT;
  return stencil ? only_stencil : format_.aspects & ~only_stencil;
}

View::View(const Context& context, const Image& image, const hal::ViewRange& range)
    : image_(image),
      one_aspect_(context.api.device, context.api.vkDestroyImageView),
      both_aspects_(context.api.device, context.api.vkDestroyImageView) {
  // In `TextureDimension`'s order.
  constexpr std::array types = {VK_IMAGE_VIEW_TYPE_1D,         VK_IMAGE_VIEW_TYPE_2D,
                                VK_IMAGE_VIEW_TYPE_2D_ARRAY,   VK_IMAGE_VIEW_TYPE_CUBE,
                                VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, VK_IMAGE_VIEW_TYPE_3D};
  if (range.dimension == TextureDimension::cube_array &&
      !context.adapter.features.core.features.imageCubeArray) {
    fail(ErrorCode::unsupported, "view: {} has no arrays of cubes", context.adapter.info.name);
  }
  VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                             .image = image.handle(),
                             .viewType = types.at(static_cast<std::size_t>(range.dimension)),
                             .format = image.format().handle,
                             .subresourceRange = {image.aspect(range.stencil), range.level,
                                                  range.levels, range.layer, range.layers}};
  const Api& api = context.api;
  check(api.vkCreateImageView(api.device, &info, nullptr, &one_aspect_.handle), "make a view");
  if (info.subresourceRange.aspectMask == image.format().aspects) return;
  info.subresourceRange.aspectMask = image.format().aspects;
  check(api.vkCreateImageView(api.device, &info, nullptr, &both_aspects_.handle), "make a view");
}

Sampler::Sampler(const Context& context, const SamplerOptions& options,
                 std::atomic<std::uint32_t>& count)
    : count_(count), sampler_(context.api.device, context.api.vkDestroySampler) {
  const Adapter& adapter = context.adapter;
  if (count >= adapter.limits.maxSamplerAllocationCount) {
    fail(ErrorCode::limit_exceeded, "sampler: {} has at most {} samplers at once",
         adapter.info.name, adapter.limits.maxSamplerAllocationCount);
  }
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .magFilter = filter_of(options.filter),
      .minFilter = filter_of(options.min_filter.value_or(options.filter)),
      .mipmapMode = options.mip_filter == Filter::linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                         : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = mode_of(options.wrap),
      .addressModeV = mode_of(options.wrap_v.value_or(options.wrap)),
      .addressModeW = mode_of(options.wrap_w.value_or(options.wrap)),
      .anisotropyEnable =
          options.anisotropy > 1 && adapter.features.core.features.samplerAnisotropy,
      .maxAnisotropy =
          std::min(static_cast<float>(options.anisotropy), adapter.limits.maxSamplerAnisotropy),
      .compareEnable = options.compare.has_value(),
      .compareOp = compare_op(options.compare.value_or(Compare::never)),
      .minLod = options.min_level,
      .maxLod = options.max_level};
  check(context.api.vkCreateSampler(context.api.device, &info, nullptr, &sampler_.handle),
        "make a sampler");
  ++count;
}

}  // namespace weft::vulkan
