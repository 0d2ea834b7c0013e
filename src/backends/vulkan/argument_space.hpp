#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "backends/vulkan/arguments.hpp"

namespace weft::vulkan {

/// The descriptor sets and the memory that the arguments in one command buffer take. Each lasts
/// until the next `reset`, and is then used again.
class ArgumentSpace {
 public:
  ArgumentSpace(const Context& context, Allocator& allocator)
      : context_(context), api_(context.api), allocator_(allocator) {}
  ArgumentSpace(const ArgumentSpace&) = delete;
  ArgumentSpace& operator=(const ArgumentSpace&) = delete;
  ~ArgumentSpace();

  /// Memory that the device can read.
  struct Room {
    hal::Range range;
    std::byte* host = nullptr;
  };

  void reset();
  /// At least `size` bytes, which stay free but for those that are next given to `take`.
  Room room(std::uint64_t size, std::uint64_t alignment);
  void take(std::uint64_t size) { chunk_used_ += size; }
  /// Gives later commands the constants of `block`, of which only those from `first` to `end` have
  /// changed. Both are multiples of 4.
  void push_constants(VkCommandBuffer commands, const ArgumentLayout& layout,
                      const std::byte* block, std::uint32_t first, std::uint32_t end) {
    if (layout.constants_in_memory()) return push_address(commands, layout, block);
    api_.vkCmdPushConstants(commands, layout.pipeline_layout(), layout.stages(), first, end - first,
                            block + first);
  }
  /// Gives later commands the descriptors of `block`, and says whether any is for a uniform in one
  /// of the program's buffers.
  bool bind_descriptors(VkCommandBuffer commands, const ArgumentLayout& layout,
                        const std::byte* block);

 private:
  struct Pool {
    VkDescriptorPool handle = VK_NULL_HANDLE;
    std::uint32_t room = 0, used = 0;  ///< In descriptors.
  };

  void push_address(VkCommandBuffer commands, const ArgumentLayout& layout, const std::byte* block);
  hal::Range spill(const std::byte* bytes, std::uint64_t size, std::uint64_t alignment);
  VkDescriptorSet take_set(const ArgumentLayout& layout);
  void add_pool(std::uint32_t room);

  const Context& context_;
  const Api& api_;
  Allocator& allocator_;
  std::vector<Pool> pools_;
  std::size_t pool_ = 0;  ///< The one that is being filled.
  std::vector<hal::Allocation> chunks_;
  std::size_t chunk_ = 0;  ///< The same.
  std::uint64_t chunk_used_ = 0;
};

}  // namespace weft::vulkan
