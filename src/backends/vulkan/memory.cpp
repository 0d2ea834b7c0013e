#include "backends/vulkan/memory.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <memory>

#include "base/format.hpp"

namespace weft::vulkan {
namespace {

constexpr std::uint64_t alignment = 256;
constexpr std::uint64_t least_slab = 2 << 20, most_slab = 256 << 20;
constexpr std::uint64_t most_sparse_part = 1 << 30;

constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr VkMemoryPropertyFlags visible =
    VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;

std::uint64_t aligned(std::uint64_t size) { return (size + alignment - 1) / alignment * alignment; }

/// The memory types for `purpose`, best first.
std::vector<std::uint32_t> types_for(Purpose purpose, const Adapter& adapter) {
  const VkMemoryPropertyFlags all = local | visible | cached;
  std::vector<VkMemoryPropertyFlags> wishes;
  if (purpose == Purpose::host) {
    wishes = {visible | cached, all, visible, local | visible};
  } else if (purpose == Purpose::arguments) {
    wishes = {local | visible, all, visible, visible | cached};
  } else if (adapter.shares_memory) {
    wishes = {all, local, local | visible, all & ~VK_MEMORY_PROPERTY_HOST_COHERENT_BIT};
  } else {
    wishes = {local, local | visible, all};
  }
  std::vector<std::uint32_t> types;
  for (const VkMemoryPropertyFlags wish : wishes) {
    for (std::uint32_t type = 0; type < adapter.memory.memoryTypeCount; ++type) {
      if (adapter.memory.memoryTypes[type].propertyFlags == wish) types.push_back(type);
    }
  }
  return types;
}

}  // namespace

std::optional<std::uint64_t> FreeList::take(std::uint64_t size) {
  const auto found = by_size_.lower_bound({size, 0});
  if (found == by_size_.end()) return std::nullopt;
  const auto [room, offset] = *found;
  remove(offset, room);
  if (room > size) add(offset + size, room - size);
  return offset;
}

void FreeList::give(std::uint64_t offset, std::uint64_t size) {
  if (const auto next = by_offset_.find(offset + size); next != by_offset_.end()) {
    size += next->second;
    remove(next->first, next->second);
  }
  if (const auto next = by_offset_.lower_bound(offset); next != by_offset_.begin()) {
    if (const auto [start, length] = *std::prev(next); start + length == offset) {
      remove(start, length);
      return add(start, length + size);
    }
  }
  add(offset, size);
}

void FreeList::add(std::uint64_t offset, std::uint64_t size) {
  by_offset_.emplace(offset, size);
  by_size_.emplace(size, offset);
}

void FreeList::remove(std::uint64_t offset, std::uint64_t size) {
  by_offset_.erase(offset);
  by_size_.erase({size, offset});
}

Allocator::Allocator(const Context& context) : context_(context) {
  for (const Purpose purpose : {Purpose::device, Purpose::host, Purpose::arguments}) {
    shelf(purpose).types = types_for(purpose, context.adapter);
  }
}

std::optional<hal::Allocation> Allocator::allocate(Purpose purpose, std::uint64_t size) {
  const std::lock_guard lock(mutex_);
  Shelf& shelf = this->shelf(purpose);
  const std::uint64_t room = aligned(size);
  std::optional<std::uint64_t> offset;
  auto slab = std::find_if(shelf.slabs.begin(), shelf.slabs.end(),
                           [&](Slab& one) { return (offset = one.free.take(room)).has_value(); });
  if (!offset) {
    const std::uint64_t shared =
        std::min(std::clamp(std::bit_floor(shelf.bytes / 2), least_slab, most_slab),
                 context_.adapter.allocation_bytes);
    if (!(room <= shared / 2 && add_slab(purpose, shared)) && !add_slab(purpose, room)) {
      return std::nullopt;
    }
    slab = std::prev(shelf.slabs.end());
    offset = slab->free.take(room);
  }
  ++slab->regions;
  const auto* region = new Region{slab->address + *offset, slab->buffer, *offset, slab};
  return hal::Allocation{.handle = reinterpret_cast<std::uintptr_t>(region),
                         .address = region->address,
                         .host = slab->host == nullptr ? nullptr : slab->host + *offset,
                         .size = size};
}

hal::Allocation Allocator::require(Purpose purpose, std::uint64_t size) {
  if (const auto allocation = allocate(purpose, size)) return *allocation;
  fail(ErrorCode::out_of_memory, "Vulkan is out of memory for {} bytes of arguments", size);
}

void Allocator::free(Purpose purpose, const hal::Allocation& allocation) {
  const std::lock_guard lock(mutex_);
  const std::unique_ptr<Region> region(reinterpret_cast<Region*>(allocation.handle));
  Slab& slab = *region->slab;
  slab.free.give(region->offset, aligned(allocation.size));
  if (--slab.regions > 0) return;
  shelf(purpose).bytes -= slab.size;
  destroy(slab);
  shelf(purpose).slabs.erase(region->slab);
}

hal::Range Allocator::scratch() {
  const std::lock_guard lock(mutex_);
  if (scratch_.size == 0) scratch_ = require(Purpose::device, alignment);
  return {scratch_.handle, 0, 1};
}

bool Allocator::add_slab(Purpose purpose, std::uint64_t size) {
  const Adapter& adapter = context_.adapter;
  // The parts of a sparse buffer cannot be mapped side by side.
  const std::uint64_t most = purpose == Purpose::device ? adapter.info.limits.buffer_bytes : 0;
  if (size > std::max(most, adapter.allocation_bytes)) return false;
  // A driver on the CPU may align a buffer less than its regions must be.
  const bool loose = adapter.info.kind == DeviceKind::software && size < adapter.allocation_bytes;
  const std::uint64_t padding = loose ? alignment : 0;
  Shelf& shelf = this->shelf(purpose);
  for (const std::uint32_t type : shelf.types) {
    Slab slab{.purpose = purpose, .type = type, .size = size + padding};
    const VkResult result = build(slab, purpose, type);
    if (result == VK_SUCCESS) {
      slab.free.give(std::min(aligned(slab.address) - slab.address, slab.size - size), size);
      shelf.slabs.push_back(std::move(slab));
      shelf.bytes += shelf.slabs.back().size;
      return true;
    }
    destroy(slab);
    if (!is_out_of_memory(result)) throw_error(result, "allocate memory");
  }
  return false;
}

/// Makes the buffer and memory of `slab`, which must be destroyed whatever the result.
VkResult Allocator::build(Slab& slab, Purpose purpose, std::uint32_t type) {
  const Api& api = context_.api;
  const Adapter& adapter = context_.adapter;
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .flags = is_sparse(slab) ? VkBufferCreateFlags{VK_BUFFER_CREATE_SPARSE_BINDING_BIT} : 0,
      .size = slab.size,
      .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
               VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
  VkResult result = api.vkCreateBuffer(api.device, &info, nullptr, &slab.buffer);
  if (result != VK_SUCCESS) return result;
  VkMemoryRequirements needs{};
  api.vkGetBufferMemoryRequirements(api.device, slab.buffer, &needs);
  result = back(slab, type, needs);
  if (result != VK_SUCCESS) return result;

  const VkBufferDeviceAddressInfo which{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                        .buffer = slab.buffer};
  slab.address = api.vkGetBufferDeviceAddress(api.device, &which);
  const VkMemoryPropertyFlags flags = adapter.memory.memoryTypes[type].propertyFlags;
  const bool shared = adapter.shares_memory && flags == (local | visible | cached);
  if (is_sparse(slab) || (purpose == Purpose::device && !shared)) return VK_SUCCESS;
  void* host = nullptr;
  result = api.vkMapMemory(api.device, slab.memories[0], 0, VK_WHOLE_SIZE, 0, &host);
  slab.host = static_cast<std::byte*>(host);
  return result;
}

/// Puts memory behind the buffer. It keeps within the heap, because some drivers would promise
/// more.
VkResult Allocator::back(Slab& slab, std::uint32_t type, const VkMemoryRequirements& needs) {
  const Api& api = context_.api;
  const Adapter& adapter = context_.adapter;
  slab.heap = adapter.memory.memoryTypes[type].heapIndex;
  if ((needs.memoryTypeBits >> type & 1) == 0 ||
      heap_use_[slab.heap] + needs.size > adapter.memory.memoryHeaps[slab.heap].size) {
    return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  }
  slab.heap_bytes = needs.size;
  heap_use_[slab.heap] += needs.size;
  const std::uint64_t step =
      is_sparse(slab) ? std::min(most_sparse_part, std::bit_floor(adapter.allocation_bytes))
                      : needs.size;
  std::vector<VkSparseMemoryBind> parts;
  for (std::uint64_t first = 0; first < needs.size; first += step) {
    if (memories_ == adapter.allocation_count) return VK_ERROR_TOO_MANY_OBJECTS;
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = &flags,
                                    .allocationSize = std::min(step, needs.size - first),
                                    .memoryTypeIndex = type};
    VkDeviceMemory memory = VK_NULL_HANDLE;
    const VkResult result = api.vkAllocateMemory(api.device, &info, nullptr, &memory);
    if (result != VK_SUCCESS) return result;
    ++memories_;
    slab.memories.push_back(memory);
    parts.push_back({.resourceOffset = first, .size = info.allocationSize, .memory = memory});
  }
  if (is_sparse(slab)) return bind_sparse(slab, parts);
  return api.vkBindBufferMemory(api.device, slab.buffer, slab.memories[0], 0);
}

/// Waits, because binding is not ordered with the commands of a queue.
VkResult Allocator::bind_sparse(const Slab& slab,
                                const std::vector<VkSparseMemoryBind>& parts) const {
  const Api& api = context_.api;
  const VkFenceCreateInfo fence_info{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence fence = VK_NULL_HANDLE;
  VkResult result = api.vkCreateFence(api.device, &fence_info, nullptr, &fence);
  if (result != VK_SUCCESS) return result;
  const VkSparseBufferMemoryBindInfo binds{.buffer = slab.buffer,
                                           .bindCount = static_cast<std::uint32_t>(parts.size()),
                                           .pBinds = parts.data()};
  const VkBindSparseInfo info{
      .sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .bufferBindCount = 1, .pBufferBinds = &binds};
  result = api.vkQueueBindSparse(context_.queues.back(), 1, &info, fence);
  if (result == VK_SUCCESS) result = api.vkWaitForFences(api.device, 1, &fence, VK_TRUE, ~0ULL);
  api.vkDestroyFence(api.device, fence, nullptr);
  return result;
}

void Allocator::destroy(Slab& slab) {
  const Api& api = context_.api;
  api.vkDestroyBuffer(api.device, slab.buffer, nullptr);
  for (VkDeviceMemory memory : slab.memories) api.vkFreeMemory(api.device, memory, nullptr);
  memories_ -= slab.memories.size();
  heap_use_[slab.heap] -= slab.heap_bytes;
}

}  // namespace weft::vulkan
