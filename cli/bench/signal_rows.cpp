#include "cli/bench/signal_rows.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <numbers>
#include <optional>
#include <span>

#include "base/format.hpp"
#include "cli/bench/array_timing.hpp"
#include "weft/convolve.hpp"
#include "weft/fft.hpp"

namespace weft::benchmark {
namespace {

constexpr std::int64_t stencil_side = 7;

// Forward transforms of the rows of an array.
struct Lines {
  std::int64_t count = 0;
  std::int64_t length = 0;
  DType type = DType::c64;

  bool is_real() const { return type == DType::f64; }
  std::uint64_t bytes() const { return size_of(type) * count * length; }
};

Measurement measure_fft(Workload& workload, const Lines& lines, bool own) {
  std::optional<OwnKernels> choice;
  if (own) choice.emplace();
  const std::int64_t length = lines.length, numbers = lines.is_real() ? 1 : 2;
  const Input input(workload.device, numbers * lines.count * length, 0);
  const Array given(input.buffer, lines.is_real() ? DType::f32 : DType::c64,
                    Shape{lines.count, length});
  const Array points = lines.type == DType::c64 ? given : astype(given, lines.type).eval();
  const TimedArray timed =
      time_array(workload, [&] { return lines.is_real() ? rfft(points) : fft(points); });
  std::vector<float> parts(2 * timed.result.size());
  astype(timed.result, DType::c64).read_bytes(std::as_writable_bytes(std::span(parts)));

  std::vector<std::complex<double>> roots(length);
  for (std::int64_t k = 0; k < length; ++k) {
    roots[k] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(k) / length);
  }
  const auto expected = [&](std::uint64_t index) {
    const std::int64_t results = timed.result.shape()[1];
    const float* line = &input.host[index / 2 / results * numbers * length];
    const auto k = static_cast<std::int64_t>(index / 2 % results);
    std::complex<double> total;
    for (std::int64_t j = 0; j < length; ++j) {
      const std::complex<double> point(line[numbers * j], lines.is_real() ? 0 : line[2 * j + 1]);
      total += point * roots[j * k % length];
    }
    return Expected{index % 2 == 0 ? total.real() : total.imag(), 2e-6 * std::sqrt(length)};
  };
  require_right(parts, expected, (length + length / 7) | 1);
  return timed.measurement;
}

Measurement measure_convolution(Workload& workload, std::int64_t side) {
  const Input image(workload.device, side * side, 0);
  const Input taps(workload.device, stencil_side * stencil_side, 1);
  const Array a(image.buffer, Shape{side, side});
  const Array v(taps.buffer, Shape{stencil_side, stencil_side});
  const TimedArray timed =
      time_array(workload, [&] { return convolve(a, v, {.mode = ConvolveMode::same}); });

  const auto expected = [&](std::uint64_t index) {
    const auto term = [&](std::uint64_t tap) {
      const std::uint64_t row = index / side + stencil_side / 2 - tap / stencil_side;
      const std::uint64_t column = index % side + stencil_side / 2 - tap % stencil_side;
      const bool inside = std::max(row, column) < static_cast<std::uint64_t>(side);
      return inside ? double{image.host[row * side + column]} * taps.host[tap] : 0;
    };
    return expected_sum(taps.host.size(), term, reduction_error);
  };
  require_right(timed.result.to_vector<float>(), expected, 101);
  return timed.measurement;
}

}  // namespace

std::vector<Row> signal_rows(Backend backend, const Sizes& sizes) {
  const bool on_cpu = backend == Backend::cpu;
  const bool on_cuda = backend == Backend::cuda;
  const auto points = static_cast<std::int64_t>(sizes.elements() / (on_cpu ? 16 : 4));
  std::vector<Row> rows;
  const auto add_fft = [&](std::int64_t length, double speed, bool own, DType type = DType::c64) {
    const Lines lines{points / length, length, type};
    const std::string kind = type == DType::c64 ? "fft" : formatted("fft_{}", name_of(type));
    Target target;
    if (on_cpu) target = {.rivals = {"NumPy"}, .speed = 1};
    if (on_cuda) target = {.rivals = {"cuFFT"}, .speed = speed};
    // A power of two may take one copy of its input, and no more.
    if (std::has_single_bit(static_cast<std::uint64_t>(length))) {
      target.temporary_bytes = lines.bytes() + 1;
    }
    rows.push_back({formatted("{} {} x {}, {}", kind, lines.count, length, own ? "own" : "default"),
                    formatted("{}:{}x{}", kind, lines.count, length), 2 * lines.bytes(), target,
                    [=](Workload& workload) { return measure_fft(workload, lines, own); }});
  };
  const auto add_both = [&](std::int64_t length, double own_speed) {
    add_fft(length, own_speed, true);
    if (on_cuda) add_fft(length, 0.97, false);
  };
  add_both(1024, 0.9);
  add_both(std::min<std::int64_t>(1 << 20, points), 0.7);
  add_both(1009, 0.7);
  if (on_cpu) {
    for (const int length : {1024, 1000}) add_fft(length, 1, true, DType::c128);
    add_fft(std::min<std::int64_t>(1 << 20, points), 1, true, DType::c128);
    for (const int length : {1024, 64}) add_fft(length, 1, true, DType::f64);
  }

  const auto side = static_cast<std::int64_t>(sizes.side / 2);
  rows.push_back({formatted("convolve {0}x{0} {1}^2", stencil_side, side),
                  formatted("convolve:{}x{}", side, stencil_side), 2 * sizeof(float) * side * side,
                  on_cuda ? Target{.rivals = {"PyTorch"}, .speed = 5} : Target{},
                  [=](Workload& workload) { return measure_convolution(workload, side); }});
  return rows;
}

}  // namespace weft::benchmark
