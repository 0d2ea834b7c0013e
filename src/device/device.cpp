#include "weft/device.hpp"

#include <cstring>
#include <utility>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/kernel_state.hpp"
#include "device/recording.hpp"
#include "device/transfer.hpp"

namespace weft {

namespace detail {

struct TimestampState {
  explicit TimestampState(DeviceState& owner) : device(owner) {}
  TimestampState(const TimestampState&) = delete;
  TimestampState& operator=(const TimestampState&) = delete;
  ~TimestampState() { device.queue.retire(std::move(moment)); }

  DeviceState& device;
  std::shared_ptr<hal::Timestamp> moment;
};

DeviceState& state_of(const Device& device, std::string_view operation) {
  if (!device) fail(ErrorCode::invalid_argument, "{}: the handle refers to no device", operation);
  return *Access::state(device);
}

}  // namespace detail

namespace {

using detail::Access;
using detail::DeviceState;
using detail::state_of;

/// Runs `work` on the device's state, under its lock.
template <class Work>
auto with_lock(const Device& device, std::string_view operation, const Work& work) {
  DeviceState& state = state_of(device, operation);
  return state.queue.locked([&] { return work(state); });
}

}  // namespace

double Timestamp::milliseconds_since(const Timestamp& earlier) const {
  if (state_ == nullptr || earlier.state_ == nullptr) {
    fail(ErrorCode::invalid_argument, "milliseconds_since: a handle refers to no timestamp");
  }
  DeviceState& device = state_->device;
  if (&device != &earlier.state_->device) {
    fail(ErrorCode::invalid_argument, "milliseconds_since: the timestamps are from {} and {}",
         device.info.id, earlier.state_->device.info.id);
  }
  return device.queue.guarded(
      [&] { return state_->moment->milliseconds_since(*earlier.state_->moment); });
}

const AdapterInfo& Device::info() const { return state_of(*this, "info").info; }

RawBuffer Device::allocate(std::uint64_t size, const BufferOptions& options) const {
  RawBuffer buffer =
      detail::allocate(state_of(*this, "allocate"), options.memory, size, options.label);
  if (!options.zeroed || size == 0) return buffer;
  const detail::Slice slice = Access::slice(buffer);
  if (options.memory == Memory::device) {
    detail::queue_fill(slice, std::byte{0});
  } else {
    std::memset(slice.host(), 0, size);
  }
  return buffer;
}

Kernel Device::kernel(std::string_view source, const KernelOptions& options) const {
  return Access::handle<Kernel>(detail::find_kernel(state_of(*this, "kernel"), source, options));
}

CommandList Device::record() const {
  DeviceState& state = state_of(*this, "record");
  state.queue.require_usable();
  return Access::handle<CommandList>(std::make_shared<detail::Recording>(state));
}

Timestamp Device::timestamp() const {
  auto timestamp = std::make_shared<detail::TimestampState>(state_of(*this, "timestamp"));
  state_->queue.locked([&] {
    // Rarely, because it can add to the time between two timestamps.
    state_->queue.collect(256);
    timestamp->moment = state_->queue.driver().timestamp();
  });
  return Access::handle<Timestamp>(std::move(timestamp));
}

Future<void> Device::finished() const {
  return with_lock(*this, "finished", [](DeviceState& state) {
    return Future<void>(state.queue.pending(state.queue.signal()), [] {});
  });
}

void Device::wait() const {
  detail::Queue& queue = state_of(*this, "wait").queue;
  queue.wait(queue.locked([&] { return queue.signal(); }));
  queue.locked([&] { queue.collect(); });
}

void Device::start_profile() const {
  with_lock(*this, "start_profile", [](DeviceState& state) { state.profile.start(); });
}

std::vector<ProfileRecord> Device::stop_profile() const {
  return with_lock(*this, "stop_profile", [](DeviceState& state) { return state.profile.stop(); });
}

DeviceStatistics Device::statistics() const {
  return with_lock(*this, "statistics", [](DeviceState& state) {
    DeviceStatistics statistics{.dispatches = state.dispatches,
                                .kernels_compiled = state.kernels_compiled,
                                .kernels_from_disk = state.kernels_from_disk,
                                .kernels_precompiled = state.kernels_precompiled};
    state.pool.report(statistics);
    return statistics;
  });
}

void Device::reset_peak() const {
  with_lock(*this, "reset_peak", [](DeviceState& state) { state.pool.reset_peak(); });
}

void Device::set_memory_limit(std::optional<std::uint64_t> bytes) const {
  with_lock(*this, "set_memory_limit", [&](DeviceState& state) { state.pool.set_limit(bytes); });
}

void Device::trim() const {
  with_lock(*this, "trim", [](DeviceState& state) { state.pool.trim(); });
}

NativeHandles Device::native() const {
  return with_lock(*this, "native",
                   [](DeviceState& state) { return state.queue.driver().native(); });
}

}  // namespace weft
