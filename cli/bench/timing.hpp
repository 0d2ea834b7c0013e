#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "weft/device.hpp"

// Weft and every peer are timed in the same way. A batch is calls queued back to back, each with a
// result of its own where the library allocates one, and then a wait for the device. Its time is
// the host's, from an idle device to the end of the wait, because not every peer offers device
// timestamps. Two calls warm up; two more show how many fill 100 ms, so that the wait is a
// thousandth of a batch; the figure is the median of seven such batches, divided by their calls.

namespace weft::benchmark {

/// The host's time for `action`.
double milliseconds_of(const std::function<void()>& action);

double median(std::vector<double> samples);

/// Whether the rows only show that they work, on small sizes: on an interpreter or an imitation of
/// a GPU, or with `WEFT_BENCH_SMALL` on the CPU.
bool is_trial(const AdapterInfo& device);

/// The milliseconds of a batch. It is brief for the many rows of awkward shapes.
enum class BatchLength : std::uint8_t { usual = 100, brief = 20 };

/// The time for one `call`, which queues work on `device`. A trial has three batches of 10 ms.
double median_milliseconds(const Device& device, const std::function<void()>& call,
                           BatchLength length = BatchLength::usual);

}  // namespace weft::benchmark
