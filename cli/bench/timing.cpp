#include "cli/bench/timing.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/process.hpp"
#include "device/automatic.hpp"

namespace weft::benchmark {

double milliseconds_of(const std::function<void()>& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  const auto elapsed = std::chrono::steady_clock::now() - start;
  return std::chrono::duration<double, std::milli>(elapsed).count();
}

double median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples.at(samples.size() / 2);
}

bool is_trial(const AdapterInfo& device) {
  if (device.kind == DeviceKind::software) {
    // PoCL has a peer and a target.
    return device.backend != Backend::opencl || environment("WEFT_BENCH_SMALL");
  }
  if (device.kind != DeviceKind::cpu) return false;
  return environment("WEFT_BENCH_SMALL") || !detail::cpu_is_compiled();
}

double median_milliseconds(const Device& device, const std::function<void()>& call,
                           BatchLength length) {
  const auto batch = [&](int calls) {
    device.wait();
    const double total = milliseconds_of([&] {
      for (int i = 0; i < calls; ++i) call();
      device.wait();
    });
    return total / calls;
  };
  const bool trial = is_trial(device.info());
  batch(2);
  const int milliseconds = trial ? 10 : static_cast<int>(length);
  const double calls = std::clamp(std::ceil(milliseconds / batch(2)), 1.0, 1000.0);
  std::vector<double> samples(trial ? 3 : 7);
  for (double& sample : samples) sample = batch(static_cast<int>(calls));
  return median(samples);
}

}  // namespace weft::benchmark
