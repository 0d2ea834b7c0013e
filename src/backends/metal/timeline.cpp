#include "backends/metal/timeline.hpp"

namespace weft::metal {
namespace {

/// Metal's queue goes on after a failure, such as a timeout, but later work would read results that
/// were never written. So any failure loses the device.
bool has_ended(const MTL::CommandBuffer& commands) {
  const MTL::CommandBufferStatus status = commands.status();
  if (status == MTL::CommandBufferStatusError) {
    fail(ErrorCode::device_lost, "Metal failed to run commands: {}", text_of(commands.error()));
  }
  return status == MTL::CommandBufferStatusCompleted;
}

}  // namespace

void Timeline::collect() {
  while (!running_.empty() && has_ended(*running_.front().commands.get())) running_.pop_front();
}

void Timeline::commit(Ref<MTL::CommandBuffer> commands) {
  const Pool pool;
  commands->commit();
  const std::lock_guard lock(mutex_);
  running_.push_back({signalled_ + 1, std::move(commands)});
  collect();
}

hal::Ticket Timeline::signal() {
  const std::lock_guard lock(mutex_);
  return ++signalled_;
}

hal::Ticket Timeline::completed() {
  const Pool pool;
  const std::lock_guard lock(mutex_);
  collect();
  return running_.empty() ? signalled_ : running_.front().ticket - 1;
}

void Timeline::wait(hal::Ticket ticket) {
  for (;;) {
    const Pool pool;
    Ref<MTL::CommandBuffer> oldest;
    {
      const std::lock_guard lock(mutex_);
      collect();
      if (running_.empty() || running_.front().ticket > ticket) return;
      oldest = running_.front().commands;
    }
    oldest->waitUntilCompleted();
  }
}

double Timestamp::seconds() const {
  const Pool pool;
  while (!has_ended(*commands_.get())) commands_->waitUntilCompleted();
  return commands_->GPUEndTime();
}

double Timestamp::milliseconds_since(const hal::Timestamp& earlier) const {
  return 1000 * (seconds() - static_cast<const Timestamp&>(earlier).seconds());
}

}  // namespace weft::metal
