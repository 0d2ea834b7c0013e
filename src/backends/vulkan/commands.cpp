#include "backends/vulkan/commands.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

namespace weft::vulkan {
namespace {

/// With this many batches in flight, the host waits for the oldest.
constexpr std::size_t most_batches = 128;
/// Fewer commands are quicker to write again than to submit on their own.
constexpr std::size_t least_own_commands = 32;

const Program& program_of(const hal::Dispatch& dispatch) {
  return *static_cast<const Program*>(dispatch.program);
}

// A weight is a rough measure of the device's time, in which the smallest command counts as 1.

std::uint64_t weight_of(const hal::Dispatch& dispatch) {
  const auto [x, y, z] = dispatch.groups;
  return 1 + (std::uint64_t{x} * y * z * program_of(dispatch).invocations() >> 14);
}

std::uint64_t weight_of(const hal::Range& moved) { return 1 + (moved.size >> 18); }

}  // namespace

void Stream::dispatch(const hal::Dispatch& dispatch) {
  open().dispatch(program_of(dispatch), pack(dispatch), dispatch.groups);
  count(weight_of(dispatch));
}

void Stream::dispatch_indirect(const hal::Dispatch& dispatch, const hal::Range& groups) {
  open().dispatch_indirect(program_of(dispatch), pack(dispatch), groups);
  count(least_budget);
}

void Stream::copy(const hal::Range& destination, const hal::Range& source) {
  open().copy(destination, source);
  count(weight_of(source));
}

void Stream::fill(const hal::Range& destination, std::byte value) {
  open().fill(destination, value);
  count(weight_of(destination));
}

const std::byte* Stream::pack(const hal::Dispatch& dispatch) {
  const ArgumentLayout& layout = program_of(dispatch).arguments();
  if (block_.size() < layout.size()) block_.resize(layout.size());
  layout.pack(dispatch.arguments, pool_.patterns.address, block_.data());
  return block_.data();
}

CommandBuffer& Stream::begin_batch() {
  if (batches_.size() == most_batches) batches_.front().end.wait();
  if (!batches_.empty() && batches_.front().end.complete()) {
    batches_.splice(batches_.end(), batches_, batches_.begin());
  } else {
    batches_.emplace_back(pool_);
  }
  CommandBuffer& commands = batches_.back().commands;
  commands.begin(VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT, debts_);
  unreleased_ = true;
  return *(open_ = &commands);
}

void Stream::submit_full() {
  const auto start = std::chrono::steady_clock::now();
  submit();
  const std::chrono::duration<double, std::micro> spent = std::chrono::steady_clock::now() - start;
  submit_microseconds_ += (spent.count() - submit_microseconds_) / 4;
  budget_ = affordable(usual_budget);
}

// Where a call into the kernel is slow, as in some sandboxes, a batch must be larger to be worth
// one.
std::uint64_t Stream::affordable(std::uint64_t budget) const {
  constexpr double weight_per_microsecond = 16;
  return std::clamp(static_cast<std::uint64_t>(submit_microseconds_ * weight_per_microsecond),
                    budget, most_budget);
}

Mark Stream::submit(VkCommandBuffer recorded) {
  const Mark end{&others_, ++last_other_};
  send(end, recorded);
  return end;
}

void Stream::wait_for(VkSemaphore semaphore) {
  if (open_ != nullptr || awaited_ != VK_NULL_HANDLE) submit();
  awaited_ = semaphore;
}

void Stream::submit_and_signal(VkSemaphore semaphore) {
  release_to_host();  // Spares the `signal` that follows a batch of its own.
  send({&others_, ++last_other_}, VK_NULL_HANDLE, semaphore);
}

hal::Ticket Stream::signal() {
  require_no_validation_message();
  release_to_host();
  send({&tickets_, ++last_ticket_}, VK_NULL_HANDLE);
  budget_ = affordable(least_budget);
  return last_ticket_;
}

void Stream::release_to_host() {
  if (unreleased_) open().release_to_host();
  unreleased_ = false;
}

void Stream::send(const Mark& end, VkCommandBuffer recorded, VkSemaphore signalled) {
  std::array<VkCommandBuffer, 2> buffers{};
  std::uint32_t count = 0;
  VkResult result = VK_SUCCESS;
  if (CommandBuffer* commands = std::exchange(open_, nullptr)) {
    result = commands->end();
    buffers[count++] = commands->handle();
    debts_ = commands->debts();
    batches_.back().end = end;
  }
  if (recorded != VK_NULL_HANDLE) buffers[count++] = recorded;
  weight_ = 0;
  const std::array semaphores = {end.timeline->handle(), signalled};
  const std::array<std::uint64_t, 2> values = {end.value, 0};
  const std::uint32_t signals = signalled == VK_NULL_HANDLE ? 1 : 2;
  const VkTimelineSemaphoreSubmitInfo timeline{
      .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
      .signalSemaphoreValueCount = signals,
      .pSignalSemaphoreValues = values.data()};
  VkSemaphore awaited = std::exchange(awaited_, VK_NULL_HANDLE);
  const VkPipelineStageFlags waiting = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = &timeline,
                          .waitSemaphoreCount = awaited == VK_NULL_HANDLE ? 0U : 1U,
                          .pWaitSemaphores = &awaited,
                          .pWaitDstStageMask = &waiting,
                          .commandBufferCount = count,
                          .pCommandBuffers = buffers.data(),
                          .signalSemaphoreCount = signals,
                          .pSignalSemaphores = semaphores.data()};
  const Context& context = pool_.context;
  if (result == VK_SUCCESS) result = context.api.vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE);
  // Whatever the cause, commands that were accepted are gone, and later results would be wrong.
  if (result != VK_SUCCESS) throw_error(result, "submit work", ErrorCode::device_lost);
  if (context.adapter.info.kind == DeviceKind::software) wait_at_thread_exit(end);
}

void Recording::dispatch(const hal::Dispatch& dispatch) {
  const Program& program = program_of(dispatch);
  dispatches_.push_back(blocks_.size());
  commands_.push_back({.kind = Command::Kind::dispatch,
                       .groups = dispatch.groups,
                       .program = &program,
                       .block = blocks_.size()});
  blocks_.resize(blocks_.size() + program.arguments().size());
  program.arguments().pack(dispatch.arguments, pool_.patterns.address,
                           blocks_.data() + dispatches_.back());
  weight_ += weight_of(dispatch);
}

void Recording::copy(const hal::Range& destination, const hal::Range& source) {
  commands_.push_back({.kind = Command::Kind::copy, .destination = destination, .source = source});
  weight_ += weight_of(source);
}

void Recording::fill(const hal::Range& destination, std::byte value) {
  commands_.push_back({.kind = Command::Kind::fill, .value = value, .destination = destination});
  weight_ += weight_of(destination);
}

void Recording::update(std::size_t index, const hal::Dispatch& dispatch) {
  program_of(dispatch).arguments().pack(dispatch.arguments, pool_.patterns.address,
                                        blocks_.data() + dispatches_.at(index));
  changed_ = true;
  own_current_ = false;
}

void Recording::replay() {
  const bool settled = !std::exchange(changed_, false);
  if (!own_current_ && settled && commands_.size() >= least_own_commands && own_use_.complete()) {
    build();
  }
  if (own_current_) {
    stream_.open().hand_over();
    own_use_ = stream_.submit(own_->handle());
    return;
  }
  write(stream_.open());
  stream_.count(weight_);
}

void Recording::build() {
  if (!own_) own_.emplace(pool_);
  try {
    own_->begin(VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, {});
    write(*own_);
    check(own_->end(), "record commands");
  } catch (const Error&) {
    own_.reset();
    throw;
  }
  own_current_ = true;
}

void Recording::write(CommandBuffer& buffer) const {
  for (const Command& command : commands_) {
    switch (command.kind) {
      case Command::Kind::dispatch:
        buffer.dispatch(*command.program, blocks_.data() + command.block, command.groups);
        break;
      case Command::Kind::copy: buffer.copy(command.destination, command.source); break;
      case Command::Kind::fill: buffer.fill(command.destination, command.value); break;
      case Command::Kind::barrier: buffer.barrier(); break;
    }
  }
}

}  // namespace weft::vulkan
