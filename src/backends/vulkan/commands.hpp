#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <vector>

#include "backends/vulkan/command_buffer.hpp"

namespace weft::vulkan {

/// Puts commands on a queue, in batches. The first after a `signal` is small, so that the device
/// starts early, and later ones are large, so that submitting costs little for each command.
class Stream final : public hal::Encoder {
 public:
  Stream(CommandPool& pool, VkQueue queue) : pool_(pool), queue_(queue) {}

  void dispatch(const hal::Dispatch& dispatch) override;
  void dispatch_indirect(const hal::Dispatch& dispatch, const hal::Range& groups) override;
  void copy(const hal::Range& destination, const hal::Range& source) override;
  void fill(const hal::Range& destination, std::byte value) override;
  void barrier() override { open().barrier(); }

  /// The batch that is being filled; `count` what is put there.
  CommandBuffer& open() { return open_ != nullptr ? *open_ : begin_batch(); }
  /// Submits the batch if `weight` more makes it heavy enough.
  void count(std::uint64_t weight) {
    weight_ += weight;
    if (weight_ >= budget_) submit_full();
  }
  /// Submits the batch, and after it `recorded` if that is given.
  Mark submit(VkCommandBuffer recorded = VK_NULL_HANDLE);
  /// Makes later commands wait for a binary semaphore.
  void wait_for(VkSemaphore semaphore);
  /// Submits the batch, and has the device signal a binary semaphore after it.
  void submit_and_signal(VkSemaphore semaphore);
  /// As `hal::Device::signal`.
  hal::Ticket signal();
  const Timeline& tickets() const { return tickets_; }
  hal::Ticket last_ticket() const { return last_ticket_; }
  VkQueue queue() const { return queue_; }

 private:
  struct Batch {
    explicit Batch(CommandPool& pool) : commands(pool) {}
    CommandBuffer commands;
    Mark end;
  };
  static constexpr std::uint64_t least_budget = 128, usual_budget = 2048, most_budget = 8192;

  CommandBuffer& begin_batch();
  void submit_full();
  std::uint64_t affordable(std::uint64_t budget) const;
  void release_to_host();
  void send(const Mark& end, VkCommandBuffer recorded, VkSemaphore signalled = VK_NULL_HANDLE);
  const std::byte* pack(const hal::Dispatch& dispatch);

  CommandPool& pool_;
  VkQueue queue_;
  Timeline tickets_{pool_.context};
  Timeline others_{pool_.context};  ///< For the submissions that end no ticket.
  hal::Ticket last_ticket_ = 0;
  std::uint64_t last_other_ = 0;
  std::list<Batch> batches_;              ///< Oldest first.
  CommandBuffer* open_ = nullptr;         ///< The last of them, until it is submitted.
  Debts debts_;                           ///< While none is open.
  bool unreleased_ = false;               ///< Whether there are writes that the host may not see.
  VkSemaphore awaited_ = VK_NULL_HANDLE;  ///< By the next submission.
  std::uint64_t weight_ = 0;
  std::uint64_t budget_ = least_budget;
  double submit_microseconds_ = 0;  ///< What the driver has lately taken to submit a batch.
  std::vector<std::byte> block_;
};

/// A list of commands with their arguments packed. One that is long and replayed unchanged gets a
/// command buffer of its own; otherwise it is written into the stream, which is nearly as quick.
class Recording final : public hal::Recording {
 public:
  Recording(CommandPool& pool, Stream& stream) : pool_(pool), stream_(stream) {}

  void dispatch(const hal::Dispatch& dispatch) override;
  void copy(const hal::Range& destination, const hal::Range& source) override;
  void fill(const hal::Range& destination, std::byte value) override;
  void barrier() override { commands_.push_back({.kind = Command::Kind::barrier}); }
  void finish() override {}
  void update(std::size_t index, const hal::Dispatch& dispatch) override;
  void replay() override;

 private:
  struct Command {
    enum class Kind : std::uint8_t { dispatch, copy, fill, barrier } kind;
    std::byte value{};
    std::array<std::uint32_t, 3> groups{};
    const Program* program = nullptr;
    std::size_t block = 0;  ///< Its place in `blocks_`.
    hal::Range destination, source;
  };

  void write(CommandBuffer& buffer) const;
  void build();

  CommandPool& pool_;
  Stream& stream_;
  std::vector<Command> commands_;
  std::vector<std::byte> blocks_;
  std::vector<std::size_t> dispatches_;  ///< The place of each in `blocks_`.
  std::uint64_t weight_ = 0;
  std::optional<CommandBuffer> own_;
  Mark own_use_;
  bool own_current_ = false;
  bool changed_ = false;  ///< Since the last replay.
};

}  // namespace weft::vulkan
