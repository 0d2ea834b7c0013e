#include "backends/opencl/timeline.hpp"

#include <cstdint>
#include <memory>
#include <utility>

#include "base/format.hpp"

namespace weft::opencl {
namespace {

// What OpenCL leaves of a context after a command has failed is up to the driver.
void require_alive(cl_int result) {
  if (result >= 0) return;
  fail(ErrorCode::device_lost, "OpenCL failed to finish queued work (error {})", result);
}

}  // namespace

Marker::Marker(const Api& api, cl_command_queue queue)
    : api_(api), event_(nullptr, api.clReleaseEvent) {
  cl_event event = nullptr;
  require_alive(api.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event));
  event_.reset(event);
  require_alive(api.clFlush(queue));
}

bool Marker::is_passed() const {
  cl_int status = CL_QUEUED;
  require_alive(api_.clGetEventInfo(event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status,
                                    &status, nullptr));
  require_alive(status);
  return status == CL_COMPLETE;
}

void Marker::wait() const {
  cl_event event = event_.get();
  require_alive(api_.clWaitForEvents(1, &event));
}

cl_ulong Marker::nanoseconds() const {
  wait();
  return query_value<cl_ulong>(api_.clGetEventProfilingInfo, event_.get(),
                               CL_PROFILING_COMMAND_END);
}

double Marker::milliseconds_since(const hal::Timestamp& earlier) const {
  const cl_ulong start = static_cast<const Marker&>(earlier).nanoseconds();
  return static_cast<double>(static_cast<std::int64_t>(nanoseconds() - start)) / 1e6;
}

hal::Ticket Timeline::signal() {
  auto marker = std::make_shared<const Marker>(api_, queue_);
  const std::lock_guard lock(mutex_);
  // Markers that nobody waits for would otherwise pile up.
  if (pending_.size() >= 64) poll();
  pending_.push_back(std::move(marker));
  return completed_ + pending_.size();
}

hal::Ticket Timeline::current() {
  const std::lock_guard lock(mutex_);
  return completed_ + pending_.size() + 1;
}

hal::Ticket Timeline::completed() {
  const std::lock_guard lock(mutex_);
  poll();
  return completed_;
}

void Timeline::wait(hal::Ticket ticket) {
  std::unique_lock lock(mutex_);
  if (ticket <= completed_) return;
  const std::shared_ptr<const Marker> marker = pending_.at(ticket - completed_ - 1);
  lock.unlock();
  marker->wait();
  lock.lock();
  for (; completed_ < ticket; ++completed_) pending_.pop_front();
}

void Timeline::poll() {
  for (; !pending_.empty() && pending_.front()->is_passed(); ++completed_) pending_.pop_front();
}

}  // namespace weft::opencl
