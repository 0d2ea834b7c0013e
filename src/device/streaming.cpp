#include "device/streaming.hpp"

#include <algorithm>

#include "device/access.hpp"
#include "device/transfer.hpp"

namespace weft::detail {
namespace {

hal::Streaming* streaming_of(DeviceState& state) {
  return dynamic_cast<hal::Streaming*>(&state.queue.driver());
}

}  // namespace

Conveyor::Conveyor(const Device& device) : device_(device) {
  DeviceState& state = *Access::state(device);
  hal::Streaming* streaming = streaming_of(state);
  // A profile sees only what goes through the queue.
  if (streaming == nullptr || state.queue.locked([&] { return state.profile.on(); })) return;
  channel_ = state.queue.guarded([&] { return streaming->open_channel(); });
}

void Conveyor::copy(const RawBuffer& destination, const RawBuffer& source, std::string_view name) {
  if (source.size_bytes() == 0) return;
  const Slice to = Access::slice(destination), from = Access::slice(source);
  if (!channel_) return queue_copy(to, from, name);
  Access::state(device_)->queue.guarded([&] { channel_->copy(to.range(), from.range()); });
}

void Conveyor::wait() {
  if (!channel_) return device_.finished().wait();
  Access::state(device_)->queue.guarded([&] { channel_->wait(); });
}

void Conveyor::wait_for_queue() {
  if (!channel_) return device_.finished().wait();
  Access::state(device_)->queue.guarded([&] { channel_->wait_for_queue(); });
}

std::optional<std::uint64_t> bytes_under_limit(const Device& device) {
  DeviceState& state = *Access::state(device);
  return state.queue.locked([&]() -> std::optional<std::uint64_t> {
    const std::optional<std::uint64_t> limit = state.pool.limit();
    if (!limit) return std::nullopt;
    DeviceStatistics held;
    state.pool.report(held);
    return *limit - std::min(*limit, held.bytes_in_use);
  });
}

std::uint64_t available_bytes(const Device& device) {
  DeviceState& state = *Access::state(device);
  const DeviceStatistics held = device.statistics();
  std::uint64_t free =
      state.info.memory_bytes - std::min(state.info.memory_bytes, held.bytes_in_use);
  if (hal::Streaming* streaming = streaming_of(state)) {
    free = state.queue.guarded([&] { return streaming->free_bytes(); }) + held.bytes_pooled;
  }
  return std::min(free, bytes_under_limit(device).value_or(free));
}

void trim_device_memory(const Device& device) {
  DeviceState& state = *Access::state(device);
  state.queue.locked([&] { state.pool.trim(Memory::device); });
}

std::uint64_t allocated_size(std::uint64_t size) { return Pool::size_class(size); }

}  // namespace weft::detail
