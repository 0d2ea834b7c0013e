#include "backends/vulkan/argument_space.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace weft::vulkan {
namespace {

constexpr std::uint64_t chunk_bytes = 64 << 10;
constexpr std::uint32_t usual_pool_room = 1024;

bool is_buffer(VkDescriptorType type) {
  return type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
}

}  // namespace

ArgumentSpace::~ArgumentSpace() {
  for (const Pool& pool : pools_) api_.vkDestroyDescriptorPool(api_.device, pool.handle, nullptr);
  for (const hal::Allocation& chunk : chunks_) allocator_.free(Purpose::arguments, chunk);
}

void ArgumentSpace::reset() {
  for (Pool& pool : pools_) {
    if (std::exchange(pool.used, 0) != 0) api_.vkResetDescriptorPool(api_.device, pool.handle, 0);
  }
  pool_ = chunk_ = 0;
  chunk_used_ = 0;
}

void ArgumentSpace::push_address(VkCommandBuffer commands, const ArgumentLayout& layout,
                                 const std::byte* block) {
  const hal::Range range = spill(block, layout.constants_size(), 64);
  const std::uint64_t address = region_of(range).address + range.offset;
  api_.vkCmdPushConstants(commands, layout.pipeline_layout(), layout.stages(), 0, sizeof address,
                          &address);
}

bool ArgumentSpace::bind_descriptors(VkCommandBuffer commands, const ArgumentLayout& layout,
                                     const std::byte* block) {
  static_assert(sizeof(Descriptor) == sizeof(VkDescriptorBufferInfo), "a table is an array");
  thread_local std::vector<Descriptor> descriptors;
  thread_local std::vector<VkWriteDescriptorSet> writes;
  descriptors.resize(layout.descriptors());
  std::memcpy(descriptors.data(), block + layout.constants_size(),
              descriptors.size() * sizeof(Descriptor));
  writes.clear();
  const std::uint64_t alignment = context_.adapter.limits.minUniformBufferOffsetAlignment;
  VkDescriptorSet set = take_set(layout);
  Descriptor* next = descriptors.data();
  bool has_uniform_buffer = false;
  for (std::uint32_t index = 0; index < layout.slots().size(); ++index) {
    const Slot& slot = layout.slots()[index];
    const std::span own(next, slot.descriptors());
    if (own.empty()) continue;
    next += own.size();
    writes.push_back({.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                      .dstSet = set,
                      .dstBinding = index,
                      .descriptorCount = slot.descriptors(),
                      .descriptorType = slot.type,
                      .pImageInfo = &own.front().image,
                      .pBufferInfo = &own.front().buffer});
    if (!is_buffer(slot.type)) continue;
    for (Descriptor& descriptor : own) {
      VkDescriptorBufferInfo& info = descriptor.buffer;
      if (info.buffer != VK_NULL_HANDLE) {
        has_uniform_buffer |= slot.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        continue;
      }
      info = in_buffer(info.range == 0 ? allocator_.scratch()
                                       : spill(block + info.offset, info.range, alignment));
    }
  }
  api_.vkUpdateDescriptorSets(api_.device, writes.size(), writes.data(), 0, nullptr);
  const VkPipelineBindPoint point = layout.stages() == VK_SHADER_STAGE_COMPUTE_BIT
                                        ? VK_PIPELINE_BIND_POINT_COMPUTE
                                        : VK_PIPELINE_BIND_POINT_GRAPHICS;
  api_.vkCmdBindDescriptorSets(commands, point, layout.pipeline_layout(), 0, 1, &set, 0, nullptr);
  return has_uniform_buffer;
}

ArgumentSpace::Room ArgumentSpace::room(std::uint64_t size, std::uint64_t alignment) {
  chunk_used_ = (chunk_used_ + alignment - 1) & ~(alignment - 1);
  while (chunk_ < chunks_.size() && chunk_used_ + size > chunks_[chunk_].size) {
    ++chunk_;
    chunk_used_ = 0;
  }
  if (chunk_ == chunks_.size()) {
    chunks_.push_back(allocator_.require(Purpose::arguments, std::max(chunk_bytes, size)));
  }
  const hal::Allocation& chunk = chunks_[chunk_];
  return {{chunk.handle, chunk_used_, chunk.size - chunk_used_}, chunk.host + chunk_used_};
}

/// Copies `bytes` to where the device can read them.
hal::Range ArgumentSpace::spill(const std::byte* bytes, std::uint64_t size,
                                std::uint64_t alignment) {
  const auto [range, host] = room(size, alignment);
  std::memcpy(host, bytes, size);
  take(size);
  return {range.handle, range.offset, size};
}

VkDescriptorSet ArgumentSpace::take_set(const ArgumentLayout& layout) {
  const std::uint32_t needed = layout.descriptors();
  while (pool_ < pools_.size() && pools_[pool_].used + needed > pools_[pool_].room) ++pool_;
  if (pool_ == pools_.size()) add_pool(std::max(usual_pool_room, 4 * needed));
  pools_[pool_].used += needed;
  VkDescriptorSetLayout set_layout = layout.set_layout();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = pools_[pool_].handle,
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &set_layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(api_.vkAllocateDescriptorSets(api_.device, &info, &set), "make a descriptor set");
  return set;
}

void ArgumentSpace::add_pool(std::uint32_t room) {
  const auto sizes =
      std::to_array<VkDescriptorPoolSize>({{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, room},
                                           {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, room},
                                           {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, room},
                                           {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, room},
                                           {VK_DESCRIPTOR_TYPE_SAMPLER, room},
                                           {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, room}});
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = room,
                                        .poolSizeCount = static_cast<std::uint32_t>(sizes.size()),
                                        .pPoolSizes = sizes.data()};
  Pool pool{.room = room};
  check(api_.vkCreateDescriptorPool(api_.device, &info, nullptr, &pool.handle),
        "make a descriptor pool");
  pools_.push_back(pool);
}

}  // namespace weft::vulkan
