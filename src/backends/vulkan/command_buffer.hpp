#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "backends/vulkan/memory.hpp"
#include "backends/vulkan/program.hpp"
#include "backends/vulkan/timeline.hpp"

namespace weft::vulkan {

/// What the command buffers of one device share.
struct CommandPool {
  CommandPool(const Context& owner, Allocator& memory);

  /// copy.wgsl, compiled when it is first needed.
  const Program& copier();
  /// A byte for the descriptors of empty buffers, which cannot be empty themselves.
  hal::Range scratch();

  const Context& context;
  Allocator& allocator;
  VkCommandPool handle = VK_NULL_HANDLE;
  /// Four of each byte value in turn, for the ends of a fill that are not whole words.
  hal::Allocation patterns;

 private:
  std::optional<Program> copier_;
  hal::Allocation scratch_;
};

/// The barriers that a sequence of commands owes. Each is written only when a command needs it, and
/// names only the stages involved: one between two kernels is cheaper than one for everything.
struct Debts {
  /// What waits: a kernel, a copy or fill, and the reading of an indirect grid.
  enum Stage : std::uint8_t { compute, transfer, indirect, count };

  VkPipelineStageFlags since_barrier = 0;
  std::array<VkPipelineStageFlags, count> owed{};  ///< The stages that each must first wait for.
};

/// A Vulkan command buffer that is used again, and the memory of its larger argument blocks.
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

  /// `block` is from `Program::pack`.
  void dispatch(const Program& program, const std::byte* block,
                const std::array<std::uint32_t, 3>& groups);
  void dispatch_indirect(const Program& program, const std::byte* block, const hal::Range& groups);
  void copy(const hal::Range& destination, const hal::Range& source);
  void fill(const hal::Range& destination, std::byte value);
  /// As `hal::Encoder::barrier`.
  void barrier();
  /// Later commands start after this moment.
  void timestamp(const Query& query);
  /// Pays every debt, ahead of commands in another buffer, which may use any stage.
  void hand_over();
  /// Lets the host see all that was written so far.
  void release_to_host();

 private:
  bool copy_by_kernel(const hal::Range& destination, const hal::Range& source);
  void enter(Debts::Stage stage);
  void wait_for(VkPipelineStageFlags earlier, VkPipelineStageFlags later, VkAccessFlags access);
  void bind(const Program& program, const std::byte* block);
  void bind_descriptors(const DescriptorLayout& layout, const std::byte* block);
  hal::Range spill(const std::byte* block, std::uint32_t size, std::uint32_t alignment);

  CommandPool& pool_;
  const Api& api_;
  VkCommandBuffer handle_ = VK_NULL_HANDLE;
  VkPipeline bound_ = VK_NULL_HANDLE;
  Debts debts_;
  DescriptorPools sets_{api_};
  std::vector<hal::Allocation> chunks_;
  std::size_t chunk_ = 0;  ///< The one that is being filled.
  std::uint64_t chunk_used_ = 0;
};

}  // namespace weft::vulkan
