#pragma once

#include <cstdint>

#include "weft/device.hpp"

// Estimates of how long work takes on the CPU and on a GPU. Times are in seconds.

namespace weft::arrays {

/// What evaluating a pending graph asks of a device.
struct Demand {
  double operations = 0;    ///< In additions, as `FunctionInfo::cost` counts them.
  double bytes = 0;         ///< Read from and written to memory.
  double upload_bytes = 0;  ///< Of the inputs, which are all in the host's memory.
  double read_bytes = 0;    ///< Of the result, if the host is waiting for it.
};

/// The way between the host's ordinary memory and a GPU's.
struct Link {
  double upload_rate = 0;    ///< In bytes per second.
  double readback_rate = 0;  ///< The same.
  double latency = 0;        ///< Of the smallest upload and readback together.
};

/// As good as a link gets, so that work which would not pay even here needs no measurement.
inline constexpr Link best_link{.upload_rate = 50e9, .readback_rate = 50e9, .latency = 15e-6};

/// Times transfers to and from `device`, which takes some tens of milliseconds.
Link measure_link(const Device& device);

/// The times of one `Demand`.
struct Estimate {
  double cpu = 0;
  double gpu = 0;     ///< With the readback, but with the inputs there already.
  double upload = 0;  ///< Paid once, however often the inputs are then used.
};

Estimate estimate(const Demand& demand, const Link& link, unsigned cpu_threads);

}  // namespace weft::arrays
