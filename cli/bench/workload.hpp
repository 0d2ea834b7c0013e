#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "cli/bench/row.hpp"
#include "weft/device.hpp"

namespace weft::benchmark {

/// Of the sum of the terms' magnitudes: the error that Weft promises for a reduction.
inline constexpr double reduction_error = 1e-6;

/// Random f32 values from -1 up to 1, on the host and on the device.
struct Input {
  Input(const Device& device, std::uint64_t count, std::uint64_t seed);

  std::vector<float> host;
  Buffer<float> buffer;
};

/// The device, and the two inputs that rows share, which are made when first needed.
class Workload {
 public:
  Workload(const Device& device, std::uint64_t elements) : device(device), size_(elements) {}

  const Input& a() { return a_ ? *a_ : a_.emplace(device, size_, 0); }
  const Input& b() { return b_ ? *b_ : b_.emplace(device, size_, 1); }
  /// A buffer of NaN, so that an element which a kernel does not write is wrong.
  Buffer<float> poisoned(std::uint64_t count) const;

  const Device device;

 private:
  std::uint64_t size_;
  std::optional<Input> a_;
  std::optional<Input> b_;
};

/// A right value, worked out on the host, and how far from it a result may be.
struct Expected {
  double value = 0;
  double tolerance = 0;
};

/// Throws unless `actual` holds no NaN, and every `step`th element is as `expected` says.
void require_right(std::span<const float> actual,
                   const std::function<Expected(std::uint64_t index)>& expected,
                   std::uint64_t step = 1);

/// The sum of `count` terms, with a tolerance of `share` of the sum of their magnitudes.
Expected expected_sum(std::uint64_t count, const std::function<double(std::uint64_t)>& term,
                      double share);

/// `sqrt(a*a + b*b) * exp(-a) + sin(b)`.
Expected expected_chain(double a, double b);

/// One element of the softmax of `row`.
Expected expected_softmax(std::span<const float> row, std::uint64_t column);

}  // namespace weft::benchmark
