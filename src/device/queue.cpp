#include "device/queue.hpp"

#include <algorithm>
#include <new>
#include <tuple>
#include <utility>

#include "base/format.hpp"

namespace weft::detail {
namespace {

class PendingTicket final : public Pending {
 public:
  PendingTicket(Queue& queue, hal::Ticket ticket) : queue_(queue), ticket_(ticket) {}

  bool ready() override {
    try {
      return queue_.guarded([&] { return queue_.driver().completed() >= ticket_; });
    } catch (const Error&) {
      return true;  // It has ended badly, and `wait` says how.
    }
  }
  void wait() override { queue_.wait(ticket_); }

 private:
  Queue& queue_;
  hal::Ticket ticket_;
};

}  // namespace

bool Hazards::add(std::span<const Use> uses) {
  const bool hazard = std::any_of(uses.begin(), uses.end(), [&](const Use& use) {
    return (use.writes ? use.usage->use_phase : use.usage->write_phase) == phase_;
  });
  if (hazard) ++phase_;
  for (const Use& use : uses) {
    use.usage->use_phase = phase_;
    if (use.writes) use.usage->write_phase = phase_;
  }
  return hazard;
}

Queue::Queue(std::string id, std::unique_ptr<hal::Device> driver)
    : id_(std::move(id)),
      driver_(std::move(driver)),
      traits_(driver_->traits()),
      encoder_(driver_->queue()),
      sharing_(dynamic_cast<hal::Sharing*>(driver_.get())) {}

void Queue::throw_unusable() const {
  if (forked()) {
    fail(ErrorCode::device_lost,
         "{} was opened before this process was forked, and only the parent can use it", id_);
  }
  fail(ErrorCode::device_lost, "{} is lost: {}", id_, loss_);
}

void Queue::note(const Error& error) {
  if (error.code() != ErrorCode::device_lost || forked()) return;
  std::call_once(losing_, [&] {
    loss_ = error.what();
    lost_.store(true, std::memory_order_release);
  });
  throw_unusable();
}

void Queue::wait(hal::Ticket ticket) {
  guarded([&] { driver_->wait(ticket); });
}

std::shared_ptr<Pending> Queue::pending(hal::Ticket ticket) {
  return std::make_shared<PendingTicket>(*this, ticket);
}

void Queue::retire(std::shared_ptr<void> object) noexcept {
  if (object == nullptr) return;
  if (forked()) {
    // The object is the parent's to destroy.
    std::ignore = new (std::nothrow) std::shared_ptr<void>(std::move(object));
    return;
  }
  const std::lock_guard lock(mutex_);
  retired_.push_back({current(), std::move(object)});
}

void Queue::use(std::span<const Use> uses) {
  if (traits_.needs_barriers && hazards_.add(uses)) encoder_.barrier();
  for (const Use& use : uses) {
    use.usage->last_use = current();
    if (use.writes) use.usage->last_write = current();
    if (use.usage->stream != 0 || use.usage->awaits != Usage::Awaits::nothing) [[unlikely]] {
      follow_others(*use.usage);
    }
  }
}

void Queue::follow_others(Usage& usage) {
  if (usage.awaits == Usage::Awaits::default_stream) sharing_->follow(hal::default_stream);
  if (usage.awaits == Usage::Awaits::all_streams) sharing_->wait_for_all_streams();
  usage.awaits = Usage::Awaits::nothing;
  if (usage.stream == 0 || std::ranges::count(followed_, usage.stream) > 0) return;
  sharing_->follow(usage.stream);
  followed_.push_back(usage.stream);
}

void Queue::lead_followed() noexcept {
  try {
    for (const hal::Stream stream : followed_) sharing_->lead(stream);
    followed_.clear();
  } catch (const Error&) {
    // These streams were just used, so the device is lost: the next call says so.
    followed_.clear();
  }
}

hal::Ticket Queue::flush(hal::Ticket ticket) {
  if (ticket > signalled_) signal();
  return ticket;
}

bool Queue::done(hal::Ticket ticket) {
  if (flush(ticket) > completed_) completed_ = driver_->completed();
  return ticket <= completed_;
}

void Queue::collect(std::size_t at_least) {
  if (retired_.size() < at_least) return;
  while (!retired_.empty() && done(retired_.front().ticket)) retired_.pop_front();
}

}  // namespace weft::detail
