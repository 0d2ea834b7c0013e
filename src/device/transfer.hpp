#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "device/block.hpp"

// Moving bytes: on the device, and between it and the host. Each call takes the queue's lock.

namespace weft::detail {

/// An error that starts with `operation` unless one slice can be copied to the other.
void require_copyable(const Slice& destination, const Slice& source, std::string_view operation);

/// Queues a copy between slices that do not overlap. `name` is for profiles and messages.
void queue_copy(const Slice& destination, const Slice& source, std::string_view name = "copy");

/// Queues setting every byte to `value`.
void queue_fill(const Slice& destination, std::byte value);

/// Queues a write of as many bytes as the slice has; they are free again on return.
void upload(const Slice& destination, std::span<const std::byte> bytes);

/// Waits for the work that writes `source`, and copies it to as many bytes.
void read_back(const Slice& source, std::span<std::byte> bytes);

}  // namespace weft::detail
