#pragma once

#include <cstdint>
#include <list>

#include "backends/vulkan/commands.hpp"

namespace weft::vulkan {

/// A secondary command buffer for the draws of one pass. It has a pool of its own, so that any
/// thread can fill it.
struct DrawList {
  explicit DrawList(const CommandPool& shared);

  Owned<VkCommandPool> pool;
  VkCommandBuffer commands = VK_NULL_HANDLE;
  ArgumentSpace space;
  std::uint64_t draws = 0;
  hal::Ticket ticket = 0;  ///< Under which it was last queued.
};

/// The lists of one device, which are used again once it has drawn them. A frame that is like the
/// last gets the same lists in the same order, so that none has to grow. Calls need the lock.
class DrawLists {
 public:
  /// No list or one, which moves without an allocation.
  using Held = std::list<DrawList>;

  DrawLists(const CommandPool& pool, Stream& stream) : pool_(pool), stream_(stream) {}

  /// Puts a list in `held`. It waits for the device if the host is far ahead.
  void take(Held& held);
  /// Takes back a list that has just been put in the stream.
  void give(Held& held);

 private:
  void reclaim(hal::Ticket complete);

  const CommandPool& pool_;
  Stream& stream_;
  std::list<DrawList> queued_;  ///< Oldest first.
  std::uint64_t queued_draws_ = 0;
  std::list<DrawList> spare_;
};

}  // namespace weft::vulkan
