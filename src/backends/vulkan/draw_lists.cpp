#include "backends/vulkan/draw_lists.hpp"

namespace weft::vulkan {
namespace {

/// With this much queued, the host waits, which bounds the memory that commands take.
constexpr std::uint64_t most_lists = 256, most_draws = 1 << 20;

}  // namespace

DrawList::DrawList(const CommandPool& shared)
    : pool(shared.context.api.device, shared.context.api.vkDestroyCommandPool),
      space(shared.context, shared.allocator) {
  const Api& api = shared.context.api;
  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = shared.context.adapter.queue_family};
  check(api.vkCreateCommandPool(api.device, &info, nullptr, &pool.handle), "make a command pool");
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool.handle,
                                        .level = VK_COMMAND_BUFFER_LEVEL_SECONDARY,
                                        .commandBufferCount = 1};
  check(api.vkAllocateCommandBuffers(api.device, &one, &commands), "make a command buffer");
}

void DrawLists::take(Held& held) {
  if (!queued_.empty() && queued_.front().ticket <= stream_.last_ticket()) {
    reclaim(stream_.tickets().completed());
  }
  if (queued_.size() >= most_lists || queued_draws_ >= most_draws) {
    const hal::Ticket oldest = queued_.front().ticket;
    // Only the device layer may signal a ticket.
    oldest <= stream_.last_ticket() ? stream_.tickets().wait(oldest) : stream_.submit().wait();
    reclaim(oldest);
  }
  if (spare_.empty()) spare_.emplace_back(pool_);
  held.splice(held.end(), spare_, spare_.begin());
}

void DrawLists::give(Held& held) {
  held.front().ticket = stream_.last_ticket() + 1;
  queued_draws_ += held.front().draws;
  queued_.splice(queued_.end(), held);
}

void DrawLists::reclaim(hal::Ticket complete) {
  auto end = queued_.begin();
  for (; end != queued_.end() && end->ticket <= complete; ++end) queued_draws_ -= end->draws;
  spare_.splice(spare_.begin(), queued_, queued_.begin(), end);
}

}  // namespace weft::vulkan
