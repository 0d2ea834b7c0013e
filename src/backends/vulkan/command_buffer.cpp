#include "backends/vulkan/command_buffer.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/embedded.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft::vulkan {

/// The .wgsl files of this folder.
std::span<const EmbeddedFile> driver_kernels();

namespace {

/// Some drivers count the bytes of one copy or fill in 32 bits.
constexpr std::uint64_t most_moved = 1 << 30;

constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkPipelineStageFlags indirect = VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
constexpr VkPipelineStageFlags graphics = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;

constexpr VkAccessFlags pass_writes = VK_ACCESS_SHADER_WRITE_BIT |
                                      VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT |
                                      VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
constexpr VkAccessFlags pass_reads =
    VK_ACCESS_INDIRECT_COMMAND_READ_BIT | VK_ACCESS_INDEX_READ_BIT |
    VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_SHADER_READ_BIT |
    VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;

// In the order of `Debts::Stage`.
constexpr std::array stages = {compute, transfer, indirect, graphics, compute};
constexpr std::array<VkAccessFlags, Debts::count> accesses = {
    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
    VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT,
    pass_reads | pass_writes,
    VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_UNIFORM_READ_BIT};

}  // namespace

CommandPool::CommandPool(const Context& owner, Allocator& memory)
    : context(owner), allocator(memory), patterns(memory.require(Purpose::host, 4 * 256)) {
  for (std::size_t i = 0; i < patterns.size; ++i) patterns.host[i] = static_cast<std::byte>(i / 4);
  const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                     .queueFamilyIndex = owner.adapter.queue_family};
  check(owner.api.vkCreateCommandPool(owner.api.device, &info, nullptr, &handle),
        "make a command pool");
}

const Program& CommandPool::copier() {
  if (!copier_) {
    const std::string text(embedded_text(driver_kernels(), "copy.wgsl"));
    Code code = compile(context.adapter, *wgsl::translate({"copy.wgsl", text}, "", {}), {});
    copier_.emplace(context, code);
  }
  return *copier_;
}

CommandBuffer::CommandBuffer(CommandPool& pool) : pool_(pool), api_(pool.context.api) {
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool.handle,
                                         .level = VK_COMMAND_BUFFER_LEVEL_PRIMARY,
                                         .commandBufferCount = 1};
  check(api_.vkAllocateCommandBuffers(api_.device, &info, &handle_), "make a command buffer");
}

CommandBuffer::~CommandBuffer() {
  api_.vkFreeCommandBuffers(api_.device, pool_.handle, 1, &handle_);
}

void CommandBuffer::begin(VkCommandBufferUsageFlags usage, const Debts& debts) {
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = usage};
  check(api_.vkBeginCommandBuffer(handle_, &info), "start a command buffer");
  bound_ = VK_NULL_HANDLE;
  debts_ = debts;
  space_.reset();
}

void CommandBuffer::dispatch(const Program& program, const std::byte* block,
                             const std::array<std::uint32_t, 3>& groups) {
  bind(program, block);
  api_.vkCmdDispatch(handle_, groups[0], groups[1], groups[2]);
}

void CommandBuffer::dispatch_indirect(const Program& program, const std::byte* block,
                                      const hal::Range& groups) {
  enter(Debts::indirect);
  bind(program, block);
  const Region& region = region_of(groups);
  api_.vkCmdDispatchIndirect(handle_, region.buffer, region.offset + groups.offset);
}

// A GPU's copy engines are built for the bus, and move its own memory several times more slowly
// than a kernel does.
bool CommandBuffer::copy_by_kernel(const hal::Range& destination, const hal::Range& source) {
  constexpr std::uint64_t least_bytes = 4 << 20, element = 16;
  if (source.size < least_bytes ||
      (source.offset | destination.offset | source.size) % element != 0)
    return false;
  if (region_of(source).slab->purpose != Purpose::device ||
      region_of(destination).slab->purpose != Purpose::device)
    return false;
  const Program& program = pool_.copier();
  const std::uint64_t most_groups = pool_.context.adapter.info.limits.dispatch_groups[0];
  const std::uint64_t most = std::min(most_moved, most_groups * program.invocations() * element);
  std::vector<std::byte> block(program.arguments().size());
  for (std::uint64_t first = 0; first < source.size; first += most) {
    const std::uint64_t size = std::min(most, source.size - first);
    const auto part = [&](const hal::Range& whole) {
      return hal::Argument{.buffer = {whole.handle, whole.offset + first, size},
                           .length = size / element};
    };
    program.arguments().pack(std::array{part(source), part(destination)}, 0, block.data());
    const std::uint64_t groups = (size / element - 1) / program.invocations() + 1;
    dispatch(program, block.data(), {static_cast<std::uint32_t>(groups), 1, 1});
  }
  return true;
}

void CommandBuffer::copy(const hal::Range& destination, const hal::Range& source) {
  if (copy_by_kernel(destination, source)) return;
  enter(Debts::transfer);
  const Region &to = region_of(destination), &from = region_of(source);
  for (std::uint64_t first = 0; first < source.size; first += most_moved) {
    const VkBufferCopy part{.srcOffset = from.offset + source.offset + first,
                            .dstOffset = to.offset + destination.offset + first,
                            .size = std::min(most_moved, source.size - first)};
    api_.vkCmdCopyBuffer(handle_, from.buffer, to.buffer, 1, &part);
  }
}

void CommandBuffer::fill(const hal::Range& destination, std::byte value) {
  enter(Debts::transfer);
  const Region& to = region_of(destination);
  const auto byte = std::to_integer<std::uint32_t>(value);
  const std::uint64_t end = destination.offset + destination.size;
  for (std::uint64_t first = destination.offset, size = 0; first < end; first += size) {
    if (first % 4 == 0 && end - first >= 4) {
      size = std::min(most_moved, (end - first) / 4 * 4);
      api_.vkCmdFillBuffer(handle_, to.buffer, to.offset + first, size, byte * 0x01010101U);
    } else {
      size = std::min(4 - first % 4, end - first);
      copy({destination.handle, first, size}, {pool_.patterns.handle, 4 * byte, size});
    }
  }
}

void CommandBuffer::render(const VkRenderingInfoKHR& targets, VkCommandBuffer draws) {
  enter(Debts::graphics);
  debts_.drawn = graphics;
  api_.vkCmdBeginRenderingKHR(handle_, &targets);
  api_.vkCmdExecuteCommands(handle_, 1, &draws);
  api_.vkCmdEndRenderingKHR(handle_);
  bound_ = VK_NULL_HANDLE;
  if (!pool_.context.adapter.spirv.is_llvmpipe) return;
  // lavapipe 22 skips a barrier that starts or ends a command buffer, and fragments then race with
  // later work on memory that they reach by address. It waits for them at any other, even an empty
  // one.
  for (int i = 0; i < 2; ++i) {
    api_.vkCmdPipelineBarrier(handle_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                              VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, nullptr, 0, nullptr, 0,
                              nullptr);
  }
}

void CommandBuffer::barrier() {
  for (VkPipelineStageFlags& owed : debts_.owed) owed |= debts_.since_barrier;
  debts_.since_barrier = 0;
}

void CommandBuffer::timestamp(const Query& query) {
  api_.vkCmdResetQueryPool(handle_, query.pool, query.index, 1);
  api_.vkCmdWriteTimestamp(handle_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, query.pool, query.index);
  barrier();
}

void CommandBuffer::hand_over() {
  // A recording has only kernels, copies and fills, so the other debts stand.
  const VkPipelineStageFlags earlier = std::exchange(debts_.owed[Debts::compute], 0) |
                                       std::exchange(debts_.owed[Debts::uniforms], 0) |
                                       std::exchange(debts_.owed[Debts::transfer], 0);
  if (earlier != 0) {
    wait_for(earlier, compute | transfer, accesses[Debts::uniforms] | accesses[Debts::transfer]);
  }
  debts_.since_barrier |= compute | transfer;
}

void CommandBuffer::release_to_host() {
  wait_for(compute | transfer | debts_.drawn, VK_PIPELINE_STAGE_HOST_BIT,
           VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT);
}

void CommandBuffer::enter(Debts::Stage stage) {
  if (const VkPipelineStageFlags earlier = std::exchange(debts_.owed[stage], 0); earlier != 0) {
    wait_for(earlier, stages[stage], accesses[stage]);
  }
  debts_.since_barrier |= stages[stage];
}

void CommandBuffer::wait_for(VkPipelineStageFlags earlier, VkPipelineStageFlags later,
                             VkAccessFlags access) {
  VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .dstAccessMask = access};
  if ((earlier & compute) != 0) barrier.srcAccessMask |= VK_ACCESS_SHADER_WRITE_BIT;
  if ((earlier & transfer) != 0) barrier.srcAccessMask |= VK_ACCESS_TRANSFER_WRITE_BIT;
  if ((earlier & graphics) != 0) barrier.srcAccessMask |= pass_writes;
  api_.vkCmdPipelineBarrier(handle_, earlier, later, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void CommandBuffer::bind(const Program& program, const std::byte* block) {
  const ArgumentLayout& layout = program.arguments();
  if (layout.has_descriptors() && space_.bind_descriptors(handle_, layout, block)) {
    debts_.owed[Debts::uniforms] |= std::exchange(debts_.owed[Debts::compute], 0);
    enter(Debts::uniforms);
  }
  enter(Debts::compute);
  if (bound_ != program.pipeline()) {
    bound_ = program.pipeline();
    api_.vkCmdBindPipeline(handle_, VK_PIPELINE_BIND_POINT_COMPUTE, bound_);
  }
  if (layout.constants_size() > 0) {
    space_.push_constants(handle_, layout, block, 0, layout.constants_size());
  }
}

}  // namespace weft::vulkan
