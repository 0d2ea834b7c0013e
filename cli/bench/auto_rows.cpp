// What "auto" makes of arrays in the host's memory, beside each device on its own.

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <utility>

#include "base/format.hpp"
#include "cli/bench/row.hpp"
#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"
#include "device/automatic.hpp"
#include "weft/ops.hpp"

namespace weft::benchmark {
namespace {

constexpr const char* on_cpu = "Weft on the CPU";
constexpr const char* on_gpu = "Weft on the GPU";

struct Work {
  const char* name;
  /// Runs from the host's inputs to a number on the host.
  float (*run)(const Array& a, const Array& b);
};

float chain_sum(const Array& a, const Array& b) {
  return sum(sqrt(a * a + b * b) * exp(-a) + sin(b)).item<float>();
}

float steps(const Array& a, const Array& b) {
  Array x = a;
  for (int step = 0; step < 200; ++step) x = (x * 0.5F + sin(b - x)).eval();
  return sum(x * x).item<float>();
}

Array borrowed(const Input& input, std::int64_t count) {
  // The input outlives the array, so nothing need own it.
  return Array(HostMemory{.owner = std::shared_ptr<const void>(input.host.data(), [](auto) {}),
                          .data = input.host.data(),
                          .shape = {count}});
}

/// The three take turns, so that a busy moment on the host falls on them alike.
Measurement measure(Workload& workload, const Work& work, std::int64_t count) {
  const std::array devices{Device{}, open_device("cpu"), workload.device};
  std::array<std::vector<double>, 3> samples;
  std::array<int, 3> calls{1, 1, 1};
  std::array<float, 3> results{};
  constexpr int warming = 2, rounds = 5;
  for (int round = 0; round < warming + rounds; ++round) {
    for (std::size_t i = 0; i < devices.size(); ++i) {
      set_default_device(devices[i]);
      if (!devices[i]) detail::make_default_automatic();
      static_cast<void>(default_device());
      const Input &a = workload.a(), &b = workload.b();
      const auto batch = [&] {
        for (int call = 0; call < calls[i]; ++call) {
          results[i] = work.run(borrowed(a, count), borrowed(b, count));
        }
      };
      // The turn before may have left the threads asleep, or the GPU's clock low.
      batch();
      const double time = milliseconds_of(batch);
      if (round >= warming) samples[i].push_back(time / calls[i]);
      if (round == warming - 1) calls[i] = static_cast<int>(std::clamp(5 / time, 1.0, 1000.0));
    }
  }
  const auto expected = [&](std::uint64_t) { return Expected{results[2], 1e-4 * count}; };
  require_right(results, expected);
  return {.milliseconds = median(samples[0]),
          .baselines = {{on_cpu, median(samples[1])}, {on_gpu, median(samples[2])}}};
}

}  // namespace

std::vector<Row> auto_rows(const Sizes& sizes) {
  std::vector<Row> rows;
  const auto add = [&](const Work& work, int most_digits) {
    for (int digits = 2; digits <= most_digits; ++digits) {
      const auto count = static_cast<std::int64_t>(std::pow(10, digits));
      if (std::cmp_greater(count, sizes.elements())) break;
      rows.push_back({.name = formatted("auto {} 10^{}", work.name, digits),
                      .target = {.rivals = {on_cpu, on_gpu}, .speed = 1 / 1.2},
                      .measure = [=](Workload& all) { return measure(all, work, count); },
                      .times_cpu = true});
    }
  };
  add({"sum of the chain", chain_sum}, 8);
  add({"200 steps", steps}, 7);
  return rows;
}

}  // namespace weft::benchmark
