#pragma once

#include <deque>
#include <mutex>
#include <vector>

#include "backends/cuda/api.hpp"
#include "hal/device.hpp"

namespace weft::cuda {

/// Tickets for one stream, as events that are used again once they complete.
class Timeline {
 public:
  Timeline(const Context& context, StreamHandle stream) : context_(context), stream_(stream) {}

  hal::Ticket signal();
  hal::Ticket completed();
  void wait(hal::Ticket ticket);

 private:
  void poll();
  void complete_next();

  const Context& context_;
  StreamHandle stream_;
  std::mutex mutex_;
  hal::Ticket completed_ = 0;
  std::deque<EventHandle> pending_;  ///< For the tickets after `completed_`.
  std::vector<EventHandle> spare_;
};

/// An event that keeps its time.
class Timestamp final : public hal::Timestamp {
 public:
  Timestamp(const Context& context, StreamHandle stream);
  Timestamp(const Timestamp&) = delete;
  Timestamp& operator=(const Timestamp&) = delete;
  ~Timestamp() override;

  double milliseconds_since(const hal::Timestamp& earlier) const override;

 private:
  const Context& context_;
  EventHandle event_ = nullptr;
};

}  // namespace weft::cuda
