#pragma once

#include <cstdint>

namespace weft::hal {

/// Another library's queue on the same device, by its native handle, which is never 0.
using Stream = std::uintptr_t;

/// The device's default stream, which is never destroyed.
constexpr Stream default_stream = 1;

/// A second base for a `Device` whose memory other libraries can use, in streams of their own.
/// The handle of its allocations is their address.
class Sharing {
 public:
  virtual ~Sharing() = default;
  /// An `invalid_argument` error unless `size` bytes, which are not 0, are on this device at
  /// `address`. Any thread may call it at any time.
  virtual void require_own(std::uint64_t address, std::uint64_t size) = 0;
  /// Makes later commands in the queue wait for what is in `stream`.
  virtual void follow(Stream stream) = 0;
  /// Makes later commands in `stream` wait for what is in the queue.
  virtual void lead(Stream stream) = 0;
  /// Blocks until every stream of the device is idle.
  virtual void wait_for_all_streams() = 0;
};

}  // namespace weft::hal
