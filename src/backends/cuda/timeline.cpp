#include "backends/cuda/timeline.hpp"

namespace weft::cuda {

hal::Ticket Timeline::signal() {
  const Current current(context_);
  const Api& api = context_.api;
  const std::lock_guard lock(mutex_);
  if (spare_.empty()) poll();
  if (spare_.empty()) {
    EventHandle event = nullptr;
    api.check(api.event_create(&event, event_without_timing), "make an event");
    spare_.push_back(event);
  }
  api.check(api.event_record(spare_.back(), stream_), "record an event");
  pending_.push_back(spare_.back());
  spare_.pop_back();
  return completed_ + pending_.size();
}

hal::Ticket Timeline::completed() {
  const Current current(context_);
  const std::lock_guard lock(mutex_);
  poll();
  return completed_;
}

void Timeline::wait(hal::Ticket ticket) {
  const Current current(context_);
  std::unique_lock lock(mutex_);
  if (ticket <= completed_) return;
  EventHandle event = pending_.at(ticket - completed_ - 1);
  lock.unlock();
  // Another thread may see the event complete and record it again, which only lengthens this wait.
  context_.api.check(context_.api.event_wait(event), "finish queued work");
  lock.lock();
  while (completed_ < ticket) complete_next();
}

void Timeline::poll() {
  while (!pending_.empty()) {
    const Result result = context_.api.event_query(pending_.front());
    if (result == error_not_ready) return;
    context_.api.check(result, "finish queued work");
    complete_next();
  }
}

void Timeline::complete_next() {
  spare_.push_back(pending_.front());
  pending_.pop_front();
  ++completed_;
}

Timestamp::Timestamp(const Context& context, StreamHandle stream) : context_(context) {
  const Current current(context);
  const Api& api = context.api;
  api.check(api.event_create(&event_, 0), "make an event");
  const Result result = api.event_record(event_, stream);
  if (result != success) api.event_destroy(event_);
  api.check(result, "record an event");
}

Timestamp::~Timestamp() {
  const Current current(context_);
  context_.api.event_destroy(event_);
}

double Timestamp::milliseconds_since(const hal::Timestamp& earlier) const {
  const Current current(context_);
  const Api& api = context_.api;
  EventHandle start = static_cast<const Timestamp&>(earlier).event_;
  api.check(api.event_wait(start), "finish queued work");
  api.check(api.event_wait(event_), "finish queued work");
  float milliseconds = 0;
  api.check(api.event_elapsed(&milliseconds, start, event_), "read a timestamp");
  return milliseconds;
}

}  // namespace weft::cuda
