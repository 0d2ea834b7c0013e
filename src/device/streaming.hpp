#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "hal/channel.hpp"
#include "weft/device.hpp"

// What work that streams through a device needs of it.

namespace weft::detail {

/// One thread's copies between pinned and device memory. Where the driver has channels they run
/// beside the queue, so the caller keeps all other work off both buffers until `wait` returns.
class Conveyor {
 public:
  explicit Conveyor(const Device& device);

  /// Starts a copy between slices of one size. `name` is for profiles.
  void copy(const RawBuffer& destination, const RawBuffer& source, std::string_view name);
  /// Waits for the copies.
  void wait();
  /// Waits for all that is in the device's queue.
  void wait_for_queue();

 private:
  Device device_;
  std::unique_ptr<hal::Channel> channel_;
};

/// What the limit of `Device::set_memory_limit` leaves, if there is one.
std::optional<std::uint64_t> bytes_under_limit(const Device& device);

/// The device memory that could be allocated now: what the driver calls free, or else what Weft
/// does not hold, within the limit.
std::uint64_t available_bytes(const Device& device);

/// Frees the device memory that the pool keeps, and leaves its pinned memory.
void trim_device_memory(const Device& device);

/// The most device memory that a buffer of `size` bytes takes.
std::uint64_t allocated_size(std::uint64_t size);

}  // namespace weft::detail
