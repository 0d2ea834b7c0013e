#include "backends/vulkan/descriptors.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "backends/vulkan/memory.hpp"
#include "base/format.hpp"

namespace weft::vulkan {
namespace {

VkDescriptorType type_of(const DescriptorSlot& slot) {
  return slot.kind == BindingKind::storage ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
                                           : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

VkDescriptorBufferInfo info_of(const hal::Range& range) {
  const Region& region = region_of(range);
  return {region.buffer, region.offset + range.offset, range.size};
}

}  // namespace

DescriptorLayout::DescriptorLayout(const Context& context, std::vector<DescriptorSlot> slots)
    : context_(context), slots_(std::move(slots)) {
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    const DescriptorSlot& slot = slots_[index];
    descriptors_ += slot.descriptors();
    if (slot.descriptors() == 0) continue;
    bindings.push_back({index, type_of(slot), slot.descriptors(), VK_SHADER_STAGE_COMPUTE_BIT});
  }
  block_size_ = descriptors_ * sizeof(VkDescriptorBufferInfo);
  for (const DescriptorSlot& slot : slots_) {
    if (slot.kind == BindingKind::immediate) {
      push_offset_ = block_size_;
      push_size_ = slot.value_size;
    }
    block_size_ += slot.count * slot.value_size;
  }

  const Api& api = context.api;
  const VkDescriptorSetLayoutCreateInfo set{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .bindingCount = static_cast<std::uint32_t>(bindings.size()),
      .pBindings = bindings.data()};
  check(api.vkCreateDescriptorSetLayout(api.device, &set, nullptr, &set_layout_),
        "make a descriptor set layout");
  const VkPushConstantRange range{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                  context.adapter.spirv.max_push_constant_bytes};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &set_layout_,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  const VkResult result = api.vkCreatePipelineLayout(api.device, &info, nullptr, &pipeline_layout_);
  if (result != VK_SUCCESS) api.vkDestroyDescriptorSetLayout(api.device, set_layout_, nullptr);
  check(result, "make a pipeline layout");
}

DescriptorLayout::~DescriptorLayout() {
  const Api& api = context_.api;
  api.vkDestroyPipelineLayout(api.device, pipeline_layout_, nullptr);
  api.vkDestroyDescriptorSetLayout(api.device, set_layout_, nullptr);
}

// A descriptor with no buffer stands for a value, with its place in the block, or for no bytes.
void DescriptorLayout::pack(std::span<const hal::Argument> arguments, std::byte* block) const {
  const VkPhysicalDeviceLimits& limits = context_.adapter.limits;
  std::byte* next = block;
  const auto put = [&](const VkDescriptorBufferInfo& info) {
    std::memcpy(std::exchange(next, next + sizeof info), &info, sizeof info);
  };
  std::uint64_t offset = descriptors_ * sizeof(VkDescriptorBufferInfo);
  const hal::Argument* argument = arguments.data();
  for (const DescriptorSlot& slot : slots_) {
    for (std::uint32_t i = 0; i < slot.count; ++i, ++argument, offset += slot.value_size) {
      hal::Range range = argument->buffer;
      if (argument->value != nullptr) {
        std::memcpy(block + offset, argument->value, slot.value_size);
        if (slot.kind != BindingKind::immediate) put({VK_NULL_HANDLE, offset, slot.value_size});
        continue;
      }
      if (slot.kind == BindingKind::uniform) {
        range.size = std::min<std::uint64_t>(range.size, limits.maxUniformBufferRange);
      } else if (range.size > limits.maxStorageBufferRange) {
        fail(ErrorCode::limit_exceeded,
             "argument '{}' has {} bytes, and the limit for GLSL and SPIR-V on {} is {}", slot.name,
             range.size, context_.adapter.info.name, limits.maxStorageBufferRange);
      }
      put(range.size == 0 ? VkDescriptorBufferInfo{} : info_of(range));
    }
    if (slot.is_table) put({});
  }
}

void DescriptorLayout::bind(VkCommandBuffer commands, VkDescriptorSet set, const std::byte* block,
                            const Place& place) const {
  const Api& api = context_.api;
  thread_local std::vector<VkDescriptorBufferInfo> infos;
  thread_local std::vector<VkWriteDescriptorSet> writes;
  infos.resize(descriptors_);
  std::copy_n(block, descriptors_ * sizeof infos[0], reinterpret_cast<std::byte*>(infos.data()));
  for (VkDescriptorBufferInfo& info : infos) {
    if (info.buffer == VK_NULL_HANDLE) info = info_of(place({block + info.offset, info.range}));
  }
  writes.clear();
  const VkDescriptorBufferInfo* next = infos.data();
  for (std::uint32_t index = 0; index < slots_.size(); ++index) {
    const std::uint32_t count = slots_[index].descriptors();
    if (count == 0) continue;
    writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                      .dstSet = set,
                      .dstBinding = index,
                      .descriptorCount = count,
                      .descriptorType = type_of(slots_[index]),
                      .pBufferInfo = std::exchange(next, next + count)});
  }
  api.vkUpdateDescriptorSets(api.device, writes.size(), writes.data(), 0, nullptr);
  api.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_layout_, 0, 1,
                              &set, 0, nullptr);
  if (push_size_ == 0) return;
  api.vkCmdPushConstants(commands, pipeline_layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size_,
                         block + push_offset_);
}

DescriptorPools::~DescriptorPools() {
  for (const Pool& pool : pools_) api_.vkDestroyDescriptorPool(api_.device, pool.handle, nullptr);
}

VkDescriptorSet DescriptorPools::take(const DescriptorLayout& layout) {
  constexpr std::uint32_t usual_room = 1024;
  const std::uint32_t needed = std::max(layout.descriptors(), 1U);
  while (current_ < pools_.size() && pools_[current_].used + needed > pools_[current_].room) {
    ++current_;
  }
  if (current_ == pools_.size()) {
    Pool pool{.room = std::max(usual_room, 4 * needed)};
    const std::array<VkDescriptorPoolSize, 2> sizes = {
        {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, pool.room},
         {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, pool.room}}};
    const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                          .maxSets = pool.room,
                                          .poolSizeCount = sizes.size(),
                                          .pPoolSizes = sizes.data()};
    check(api_.vkCreateDescriptorPool(api_.device, &info, nullptr, &pool.handle),
          "make a descriptor pool");
    pools_.push_back(pool);
  }
  pools_[current_].used += needed;
  VkDescriptorSetLayout set_layout = layout.set_layout();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools_[current_].handle,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &set_layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(api_.vkAllocateDescriptorSets(api_.device, &info, &set), "make a descriptor set");
  return set;
}

void DescriptorPools::reset() {
  for (Pool& pool : pools_) {
    if (std::exchange(pool.used, 0) != 0) api_.vkResetDescriptorPool(api_.device, pool.handle, 0);
  }
  current_ = 0;
}

}  // namespace weft::vulkan
