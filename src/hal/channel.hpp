#pragma once

#include <cstdint>
#include <memory>

#include "hal/commands.hpp"

namespace weft::hal {

/// A line of copies that runs beside a device's queue and its other channels, in no order with
/// them. One thread uses it at a time, without the device's lock. Its waits leave the core free.
class Channel {
 public:
  virtual ~Channel() = default;
  /// Starts a copy between ranges of one size, which is not 0.
  virtual void copy(const Range& destination, const Range& source) = 0;
  /// Waits for this channel's copies.
  virtual void wait() = 0;
  /// Waits for all that is in the device's queue.
  virtual void wait_for_queue() = 0;
};

/// A second base for a `Device` that can stream. Any thread may call it at any time.
class Streaming {
 public:
  virtual ~Streaming() = default;
  virtual std::unique_ptr<Channel> open_channel() = 0;
  /// The device memory that no process holds.
  virtual std::uint64_t free_bytes() = 0;
};

}  // namespace weft::hal
