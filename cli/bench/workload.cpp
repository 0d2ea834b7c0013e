#include "cli/bench/workload.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <future>
#include <mutex>

#include "base/format.hpp"
#include "base/process.hpp"
#include "cli/bench/timing.hpp"

namespace weft::benchmark {
namespace {

/// Calls `part` on ranges that cover `count`, on all processors if `spread`.
void in_parts(std::uint64_t count, bool spread,
              const std::function<void(std::uint64_t first, std::uint64_t end)>& part) {
  if (!spread) return part(0, count);
  const std::uint64_t parts = host_threads();
  std::vector<std::future<void>> running;
  running.reserve(parts);
  for (std::uint64_t i = 0; i < parts; ++i) {
    running.push_back(
        std::async(std::launch::async, part, count * i / parts, count * (i + 1) / parts));
  }
  for (std::future<void>& one : running) one.get();
}

/// SplitMix64's output number `i`, from -1 up to 1.
float random_value(std::uint64_t i) {
  std::uint64_t bits = (i + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<float>(bits >> 40) * 0x1p-23F - 1;
}

}  // namespace

std::string Sizes::elements_text() const { return formatted("2^{}", std::countr_zero(elements())); }

std::string Sizes::square_text() const { return formatted("{}^2", side); }

Sizes sizes_for(const AdapterInfo& device) {
  if (is_trial(device)) return {.side = 256, .bodies = 512, .matrix_side = 64, .dispatches = 200};
  if (device.kind == DeviceKind::cpu) {
    return {.side = 8192, .bodies = 16384, .matrix_side = 1024, .dispatches = 20'000};
  }
  if (device.kind == DeviceKind::software) {
    return {.side = 4096, .bodies = 4096, .matrix_side = 512, .dispatches = 2000};
  }
  const std::uint64_t side = device.memory_bytes >> 30 >= 6 ? 16384 : 4096;
  return {.side = side, .bodies = side * 8, .matrix_side = side / 4, .dispatches = 20'000};
}

Input::Input(const Device& device, std::uint64_t count, std::uint64_t seed) : host(count) {
  in_parts(count, true, [&](std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t i = first; i < end; ++i) host[i] = random_value(seed * count + i);
  });
  buffer = device.upload(host);
}

Buffer<float> Workload::poisoned(std::uint64_t count) const {
  Buffer<float> buffer = device.buffer<float>(count, {.zeroed = false});
  buffer.fill_bytes(std::byte{0xff});
  return buffer;
}

void require_right(std::span<const float> actual,
                   const std::function<Expected(std::uint64_t index)>& expected,
                   std::uint64_t step) {
  in_parts(actual.size(), true, [&](std::uint64_t first, std::uint64_t end) {
    for (std::uint64_t i = first; i < end; ++i) {
      if (std::isnan(actual[i])) fail(ErrorCode::internal, "wrong result: element {} is NaN", i);
      if (step != 1 && i % step != 0) continue;
      const auto [value, tolerance] = expected(i);
      if (std::abs(actual[i] - value) <= tolerance) continue;
      fail(ErrorCode::internal, "wrong result: element {} is {}, not {}", i, actual[i], value);
    }
  });
}

Expected expected_sum(std::uint64_t count, const std::function<double(std::uint64_t)>& term,
                      double share) {
  Expected total;
  std::mutex mutex;
  in_parts(count, count > 1'000'000, [&](std::uint64_t first, std::uint64_t end) {
    double sum = 0;
    double magnitude = 0;
    for (std::uint64_t i = first; i < end; ++i) {
      const double value = term(i);
      sum += value;
      magnitude += std::abs(value);
    }
    const std::scoped_lock lock(mutex);
    total.value += sum;
    total.tolerance += share * magnitude;
  });
  return total;
}

Expected expected_chain(double a, double b) {
  const double product = std::sqrt(a * a + b * b) * std::exp(-a);
  return {product + std::sin(b), 1e-6 * (product + std::abs(b))};
}

Expected expected_softmax(std::span<const float> row, std::uint64_t column) {
  double total = 0;
  for (const double value : row) total += std::exp(value);
  const double share = std::exp(double{row[column]}) / total;
  return {share, 2e-6 * share};
}

}  // namespace weft::benchmark
