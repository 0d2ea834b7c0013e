#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <utility>

#include "backends/metal/api.hpp"
#include "hal/device.hpp"

namespace weft::metal {

/// The command buffers that have been committed and not yet seen to end. Metal may let one overtake
/// another where they share no resource, so a ticket waits for all of them up to its own. Any
/// thread may call it at any time.
class Timeline {
 public:
  /// Commits `commands`, which the next ticket then includes.
  void commit(Ref<MTL::CommandBuffer> commands);
  hal::Ticket signal();
  hal::Ticket completed();
  void wait(hal::Ticket ticket);

 private:
  struct Entry {
    hal::Ticket ticket;
    Ref<MTL::CommandBuffer> commands;
  };

  /// Drops the entries that have ended. Needs the lock.
  void collect();

  std::mutex mutex_;
  std::deque<Entry> running_;
  hal::Ticket signalled_ = 0;
};

/// The end of a command buffer that has been committed.
class Timestamp final : public hal::Timestamp {
 public:
  explicit Timestamp(Ref<MTL::CommandBuffer> commands) : commands_(std::move(commands)) {}
  double milliseconds_since(const hal::Timestamp& earlier) const override;

 private:
  double seconds() const;

  Ref<MTL::CommandBuffer> commands_;
};

}  // namespace weft::metal
