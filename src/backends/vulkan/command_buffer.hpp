#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "backends/vulkan/argument_space.hpp"
#include "backends/vulkan/program.hpp"
#include "backends/vulkan/timeline.hpp"

namespace weft::vulkan {

/// What the command buffers of one device share.
struct CommandPool {
  CommandPool(const Context& owner, Allocator& memory);

  /// copy.wgsl, compiled when it is first needed.
  const Program& copier();

  const Context& context;
  Allocator& allocator;
  VkCommandPool handle = VK_NULL_HANDLE;
  /// Four of each byte value in turn, for the ends of a fill that are not whole words.
  hal::Allocation patterns;

 private:
  std::optional<Program> copier_;
};

/// The barriers that a sequence of commands owes. Each is written only when a command needs it, and
/// names only the stages involved: one between two kernels is cheaper than one for everything.
struct Debts {
  /// What waits: a kernel, a copy or fill, the reading of an indirect grid, a pass, and a kernel
  /// that reads a buffer through a uniform's descriptor, which on a GPU has a cache of its own.
  enum Stage : std::uint8_t { compute, transfer, indirect, graphics, uniforms, count };

  VkPipelineStageFlags since_barrier = 0;
  std::array<VkPipelineStageFlags, count> owed{};  ///< The stages that each must first wait for.
  VkPipelineStageFlags drawn = 0;  ///< The stages of passes, once there has been one.
};

/// A Vulkan command buffer that is used again.
class CommandBuffer {
 public:
  explicit CommandBuffer(CommandPool& pool);
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;
  ~CommandBuffer();

  VkCommandBuffer handle() const { return handle_; }
  const Debts& debts() const { return debts_; }
  /// Forgets the earlier commands, which must be complete, and goes on from `debts`.
  void begin(VkCommandBufferUsageFlags usage, const Debts& debts);
  VkResult end() { return api_.vkEndCommandBuffer(handle_); }

  /// `block` is from `ArgumentLayout::pack`.
  void dispatch(const Program& program, const std::byte* block,
                const std::array<std::uint32_t, 3>& groups);
  void dispatch_indirect(const Program& program, const std::byte* block, const hal::Range& groups);
  void copy(const hal::Range& destination, const hal::Range& source);
  void fill(const hal::Range& destination, std::byte value);
  /// Draws to `targets` with the commands of a secondary buffer.
  void render(const VkRenderingInfoKHR& targets, VkCommandBuffer draws);
  /// Pays what a command of `stage` owes, ahead of one.
  void enter(Debts::Stage stage);
  /// As `hal::Encoder::barrier`.
  void barrier();
  /// Later commands start after this moment.
  void timestamp(const Query& query);
  /// Pays the debts of a recording, ahead of its commands in another buffer.
  void hand_over();
  /// Lets the host see all that was written so far.
  void release_to_host();

 private:
  bool copy_by_kernel(const hal::Range& destination, const hal::Range& source);
  void wait_for(VkPipelineStageFlags earlier, VkPipelineStageFlags later, VkAccessFlags access);
  void bind(const Program& program, const std::byte* block);

  CommandPool& pool_;
  const Api& api_;
  VkCommandBuffer handle_ = VK_NULL_HANDLE;
  VkPipeline bound_ = VK_NULL_HANDLE;
  Debts debts_;
  ArgumentSpace space_{pool_.context, pool_.allocator};
};

}  // namespace weft::vulkan
