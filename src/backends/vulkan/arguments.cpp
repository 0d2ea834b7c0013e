#include "backends/vulkan/arguments.hpp"

#include <algorithm>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "backends/vulkan/image.hpp"
#include "base/format.hpp"
#include "base/rounding.hpp"

namespace weft::vulkan {
namespace {

/// The largest uniform that the device layer passes as a value.
constexpr std::uint64_t most_value_bytes = 4096;

bool is_handle(const BindingInfo& binding) {
  return binding.kind == BindingKind::texture || binding.kind == BindingKind::sampler;
}

Slot handle_slot(const BindingInfo& binding) {
  if (binding.kind == BindingKind::sampler) return {binding.name, VK_DESCRIPTOR_TYPE_SAMPLER};
  if (binding.with_sampler) return {binding.name, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER};
  return {binding.name, binding.texture.kind == TextureKind::storage
                            ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                            : VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE};
}

Slot push_constant_slot(const Demands& demands, const BindingInfo& binding) {
  const Layout& layout = binding.layout;
  demands.within(layout.size, demands.adapter.spirv.max_push_constant_bytes,
                 "bytes of push constants");
  std::uint64_t first = layout.kind == Layout::Kind::structure ? layout.size : 0;
  for (const Layout& member : layout.parts) first = std::min(first, member.offset);
  return {.name = binding.name,
          .value_size = static_cast<std::uint32_t>(layout.size),
          .first_byte = static_cast<std::uint32_t>(first)};
}

Slot buffer_slot(const Demands& demands, BindingInfo& binding) {
  const VkPhysicalDeviceLimits& limits = demands.adapter.limits;
  const bool is_storage = binding.kind == BindingKind::storage;
  Slot slot{binding.name,
            is_storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
            binding.array_count.has_value(), binding.array_count.value_or(1)};
  binding.alignment =
      std::max(binding.alignment, is_storage ? limits.minStorageBufferOffsetAlignment
                                             : limits.minUniformBufferOffsetAlignment);
  if (const std::uint64_t size = binding.layout.size; !is_storage) {
    demands.within(size, limits.maxUniformBufferRange, "bytes in a uniform");
    if (size <= most_value_bytes) slot.value_size = round_up(size, 16);
  }
  if (slot.is_table) {
    demands.capability(is_storage ? spv::CapabilityStorageBufferArrayDynamicIndexing
                                  : spv::CapabilityUniformBufferArrayDynamicIndexing);
  }
  return slot;
}

}  // namespace

std::vector<Slot> handle_slots(std::span<const BindingInfo> bindings) {
  std::vector<Slot> slots;
  if (std::ranges::none_of(bindings, is_handle)) return slots;
  for (const BindingInfo& binding : bindings) {
    slots.push_back(is_handle(binding) ? handle_slot(binding) : Slot{});
  }
  return slots;
}

std::vector<Slot> foreign_slots(const Demands& demands, std::span<BindingInfo> bindings) {
  std::vector<Slot> slots;
  for (BindingInfo& binding : bindings) {
    if (is_handle(binding)) {
      demands.feature(!binding.array_count, "arrays of textures or samplers");
      slots.push_back(handle_slot(binding));
    } else {
      slots.push_back(binding.kind == BindingKind::immediate ? push_constant_slot(demands, binding)
                                                             : buffer_slot(demands, binding));
    }
  }
  return slots;
}

ArgumentLayout::ArgumentLayout(const Context& context, const Demands& demands,
                               VkShaderStageFlags stages, const emit::SpirvBlock& constants,
                               bool constants_in_memory, std::vector<Slot> slots)
    : stages_(stages),
      constants_size_(constants.size),
      constants_in_memory_(constants_in_memory),
      pipeline_layout_(context.layout),
      context_(context),
      slots_(std::move(slots)),
      set_layout_(context.api.device, context.api.vkDestroyDescriptorSetLayout),
      own_layout_(context.api.device, context.api.vkDestroyPipelineLayout) {
  for (const emit::SpirvArgument& place : constants.arguments) {
    routes_.push_back({.kind = place.by_value ? Route::Kind::value : Route::Kind::address,
                       .length_size = static_cast<std::uint8_t>(place.length_size),
                       .offset = place.offset,
                       .size = place.size,
                       .second_offset = place.length_offset});
  }
  route_slots(demands);
  for (Route& route : routes_) {
    route.is_pushed_alone = route.kind == Route::Kind::value && !constants_in_memory &&
                            (route.offset | route.size) % 4 == 0;
  }
  require_limits(demands);
  if (has_descriptors() || stages != VK_SHADER_STAGE_COMPUTE_BIT) create_layouts();
}

void ArgumentLayout::route_slots(const Demands& demands) {
  std::size_t arguments = 0;
  for (const Slot& slot : slots_) {
    arguments += slot.count;
    descriptors_ += slot.descriptors();
    if (slot.type != Slot::no_descriptor) continue;
    constants_size_ = std::max<std::uint32_t>(constants_size_, round_up(slot.value_size, 4));
  }
  routes_.resize(std::max(routes_.size(), arguments));
  size_ = constants_size_ + descriptors_ * sizeof(Descriptor);
  std::uint32_t next = constants_size_;
  const Slot* pushed = nullptr;
  Route* route = routes_.data();
  for (std::uint32_t index = 0; index < slots_.size(); route += slots_[index++].count) {
    const Slot& slot = slots_[index];
    if (slot.type == Slot::no_descriptor) {
      if (slot.value_size == 0) continue;
      demands.feature(pushed == nullptr || pushed->value_size <= slot.first_byte ||
                          slot.value_size <= pushed->first_byte,
                      "two blocks of push constants at the same offsets");
      pushed = &slot;
      *route = {.kind = Route::Kind::value,
                .offset = slot.first_byte,
                .size = slot.value_size - slot.first_byte,
                .skipped = slot.first_byte};
      continue;
    }
    for (std::uint32_t i = 0; i < slot.count; ++i) {
      route[i] = {.offset = static_cast<std::uint32_t>(next + i * sizeof(Descriptor)),
                  .size = slot.value_size,
                  .second_offset = std::exchange(size_, size_ + slot.value_size),
                  .slot = index};
    }
    next += slot.descriptors() * sizeof(Descriptor);
  }
}

void ArgumentLayout::require_limits(const Demands& demands) const {
  const auto count = [&](VkDescriptorType type) {
    std::uint64_t sum = 0;
    for (const Slot& slot : slots_) sum += slot.type == type ? slot.descriptors() : 0;
    return sum;
  };
  const VkPhysicalDeviceLimits& limits = context_.adapter.limits;
  const std::uint64_t storage = count(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER);
  const std::uint64_t uniforms = count(VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
  const std::uint64_t combined = count(VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER);
  demands.feature(context_.adapter.info.graphics || storage + uniforms == descriptors_,
                  "Vulkan's own textures");
  demands.within(storage, limits.maxPerStageDescriptorStorageBuffers,
                 "storage buffers, counting a spare one for each table");
  demands.within(uniforms, limits.maxPerStageDescriptorUniformBuffers, "uniform buffers");
  demands.within(count(VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) + combined,
                 limits.maxPerStageDescriptorSampledImages, "sampled textures");
  demands.within(count(VK_DESCRIPTOR_TYPE_SAMPLER) + combined, limits.maxPerStageDescriptorSamplers,
                 "samplers");
  demands.within(count(VK_DESCRIPTOR_TYPE_STORAGE_IMAGE), limits.maxPerStageDescriptorStorageImages,
                 "storage textures");
}

void ArgumentLayout::create_layouts() {
  const Api& api = context_.api;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (slot.descriptors() > 0) bindings.push_back({index, slot.type, slot.descriptors(), stages_});
  }
  const VkDescriptorSetLayoutCreateInfo set{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
      .pBindings = bindings.data()};
  check(api.vkCreateDescriptorSetLayout(api.device, &set, nullptr, &set_layout_.handle),
        "make a descriptor set layout");
  const std::uint32_t pushed = constants_in_memory_ ? 8 : constants_size_;
  const VkPushConstantRange range{
      stages_, 0,
      std::min<std::uint32_t>(round_up(pushed, 16),
                              context_.adapter.spirv.max_push_constant_bytes)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = has_descriptors() ? 1U : 0U,
                                        .pSetLayouts = &set_layout_.handle,
                                        .pushConstantRangeCount = pushed > 0 ? 1U : 0U,
                                        .pPushConstantRanges = &range};
  check(api.vkCreatePipelineLayout(api.device, &info, nullptr, &own_layout_.handle),
        "make a pipeline layout");
  pipeline_layout_ = own_layout_.handle;
}

void ArgumentLayout::pack(std::span<const hal::Argument> arguments, std::uint64_t nowhere,
                          std::byte* block) const {
  // No argument writes the spare descriptor of a table.
  if (has_descriptors()) std::memset(block + constants_size_, 0, descriptors_ * sizeof(Descriptor));
  const Route* route = routes_.data();
  for (const hal::Argument& argument : arguments) put(*route++, argument, nowhere, block);
}

void ArgumentLayout::put_descriptor(const Route& route, const hal::Argument& argument,
                                    std::byte* block) const {
  const VkPhysicalDeviceLimits& limits = context_.adapter.limits;
  const Slot& slot = slots_[route.slot];
  const hal::Range& range = argument.buffer;
  Descriptor descriptor{};
  if (argument.view != nullptr || argument.sampler != nullptr) {
    descriptor.image = {
        argument.sampler == nullptr ? VK_NULL_HANDLE : sampler_of(*argument.sampler).handle(),
        argument.view == nullptr ? VK_NULL_HANDLE : view_of(*argument.view).for_shaders(),
        VK_IMAGE_LAYOUT_GENERAL};
  } else if (argument.value != nullptr) {
    std::memcpy(block + route.second_offset, argument.value, route.size);
    descriptor.buffer = {VK_NULL_HANDLE, route.second_offset, route.size};
  } else if (slot.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && range.size != 0) {
    descriptor.buffer = in_buffer(range);
    descriptor.buffer.range = std::min<std::uint64_t>(range.size, limits.maxUniformBufferRange);
  } else if (range.size > limits.maxStorageBufferRange) {
    fail(ErrorCode::limit_exceeded,
         "argument '{}' has {} bytes, and the limit for GLSL and SPIR-V on {} is {}", slot.name,
         range.size, context_.adapter.info.name, limits.maxStorageBufferRange);
  } else if (range.size != 0) {
    descriptor.buffer = in_buffer(range);
  }
  std::memcpy(block + route.offset, &descriptor, sizeof descriptor);
}

}  // namespace weft::vulkan
