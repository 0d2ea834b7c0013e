#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "backends/opencl/api.hpp"
#include "hal/device.hpp"

namespace weft::opencl {

/// A point in a queue.
class Marker final : public hal::Timestamp {
 public:
  /// Marks the end of `queue`, and submits it.
  Marker(const Api& api, cl_command_queue queue);

  /// Whether the commands before it have ended; a `device_lost` error if one has failed.
  bool is_passed() const;
  /// Blocks until they have.
  void wait() const;
  /// Needs a queue with profiling.
  double milliseconds_since(const hal::Timestamp& earlier) const override;

 private:
  cl_ulong nanoseconds() const;

  const Api& api_;
  Owned<cl_event> event_;
};

/// Tickets for one queue.
class Timeline {
 public:
  Timeline(const Api& api, cl_command_queue queue) : api_(api), queue_(queue) {}

  hal::Ticket signal();
  /// The ticket that `signal` will give next.
  hal::Ticket current();
  hal::Ticket completed();
  void wait(hal::Ticket ticket);

 private:
  void poll();

  const Api& api_;
  cl_command_queue queue_;
  std::mutex mutex_;
  hal::Ticket completed_ = 0;
  std::deque<std::shared_ptr<const Marker>> pending_;  ///< For the tickets after `completed_`.
};

}  // namespace weft::opencl
