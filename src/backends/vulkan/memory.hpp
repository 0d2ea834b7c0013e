#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "backends/vulkan/context.hpp"
#include "hal/commands.hpp"

namespace weft::vulkan {

/// The free parts of a range of offsets. Neighbours merge.
class FreeList {
 public:
  /// The start of the smallest free part that holds `size`, if there is one.
  std::optional<std::uint64_t> take(std::uint64_t size);
  void give(std::uint64_t offset, std::uint64_t size);

 private:
  void add(std::uint64_t offset, std::uint64_t size);
  void remove(std::uint64_t offset, std::uint64_t size);

  std::map<std::uint64_t, std::uint64_t> by_offset_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> by_size_;
};

/// What memory is for.
enum class Purpose : std::uint8_t {
  device,
  host,       ///< Both sides read and write it.
  arguments,  ///< The host only writes it, and every invocation reads it.
};

/// One buffer, with the memory behind it, from which regions are cut.
struct Slab {
  VkBuffer buffer = VK_NULL_HANDLE;
  std::vector<VkDeviceMemory> memories;  ///< Several if the buffer is sparse.
  Purpose purpose = Purpose::device;
  std::uint32_t type = 0, heap = 0;
  std::uint64_t heap_bytes = 0;  ///< What it takes of that heap.
  std::uint64_t size = 0;
  std::uint64_t address = 0;
  std::byte* host = nullptr;
  FreeList free;
  std::size_t regions = 0;
};

/// What an allocation's handle points to.
struct Region {
  std::uint64_t address = 0;
  VkBuffer buffer = VK_NULL_HANDLE;
  std::uint64_t offset = 0;  ///< In `buffer`.
  std::list<Slab>::iterator slab;
};

inline const Region& region_of(const hal::Range& range) {
  return *reinterpret_cast<const Region*>(range.handle);
}

/// A range that is not empty, in Vulkan's terms.
inline VkDescriptorBufferInfo in_buffer(const hal::Range& range) {
  const Region& region = region_of(range);
  return {region.buffer, region.offset + range.offset, range.size};
}

/// Cuts allocations from slabs, which grow with the memory in use so that there are few of them.
/// Any thread may call it, but a buffer that must be sparse needs the device's lock.
class Allocator {
 public:
  explicit Allocator(const Context& context);

  /// Nothing if there is no room.
  std::optional<hal::Allocation> allocate(Purpose purpose, std::uint64_t size);
  /// `allocate`, with an `out_of_memory` error in place of nothing.
  hal::Allocation require(Purpose purpose, std::uint64_t size);
  /// A slab goes back to the driver with its last region.
  void free(Purpose purpose, const hal::Allocation& allocation);
  /// A byte for the descriptors of empty buffers, which cannot be empty themselves.
  hal::Range scratch();
  /// The memory types of `Purpose::device`, best first.
  const std::vector<std::uint32_t>& device_types() const { return shelves_.front().types; }

 private:
  struct Shelf {
    std::vector<std::uint32_t> types;  ///< The memory types that will do, best first.
    std::list<Slab> slabs;
    std::uint64_t bytes = 0;
  };

  bool add_slab(Purpose purpose, std::uint64_t size);
  VkResult back(Slab& slab, std::uint32_t type, const VkMemoryRequirements& needs);
  VkResult bind_sparse(const Slab& slab, const std::vector<VkSparseMemoryBind>& parts) const;
  bool is_sparse(const Slab& slab) const { return slab.size > context_.adapter.allocation_bytes; }
  VkResult build(Slab& slab, Purpose purpose, std::uint32_t type);
  void destroy(Slab& slab);
  Shelf& shelf(Purpose purpose) { return shelves_[static_cast<std::size_t>(purpose)]; }

  const Context& context_;
  std::recursive_mutex mutex_;
  hal::Allocation scratch_;
  std::array<Shelf, 3> shelves_;
  std::array<std::uint64_t, VK_MAX_MEMORY_HEAPS> heap_use_{};
  std::uint32_t memories_ = 0;
};

}  // namespace weft::vulkan
