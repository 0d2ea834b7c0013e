#include "cli/bench/array_timing.hpp"

#include <algorithm>

namespace weft::benchmark {

TimedArray time_array(Workload& workload, const std::function<Array()>& expression,
                      BatchLength length) {
  const Device& device = workload.device;
  Measurement measurement{median_milliseconds(device, [&] { expression().eval(); }, length)};

  // The checked result must not find a right answer left in the pool: it finds poison there.
  const Array checked = expression();
  device.wait();
  device.trim();
  workload.poisoned(checked.size_bytes() / sizeof(float));
  device.wait();
  device.reset_peak();
  const std::uint64_t needed = device.statistics().bytes_in_use + checked.size_bytes();
  checked.eval();
  measurement.temporary_bytes = std::max(device.statistics().peak_bytes, needed) - needed;
  return {measurement, checked};
}

}  // namespace weft::benchmark
