#pragma once

#include "device/device_state.hpp"
#include "weft/kernel.hpp"

// The grid of an indirect dispatch.

namespace weft::detail {

/// The three counts at the start of `groups`, or an error that says why it cannot hold them.
RawBuffer indirect_counts(DeviceState& device, const RawBuffer& groups);

/// Waits for `counts`, and gives their grid, or an empty one if it is past the device's limits.
Grid read_grid(const RawBuffer& counts);

/// Queues a copy of `counts` that is zeros if they are past the device's limits, which a driver
/// must never be given.
RawBuffer limit_grid(const RawBuffer& counts);

}  // namespace weft::detail
