#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <random>
#include <vector>

#include "array/scan/tuning.hpp"
#include "fixture.hpp"
#include "support/full_run.hpp"
#include "weft/semiring.hpp"

namespace weft::test {

/// A semiring beside its operations on doubles.
struct Reference {
  Semiring semiring;
  std::function<double(double, double)> plus;
  std::function<double(double, double)> times;

  double zero() const { return semiring.zero().as_real(); }
};

/// The built-in semirings and one of a user's.
inline std::vector<Reference> references() {
  const auto most = [](double a, double b) { return a > b || std::isnan(a) ? a : b; };
  const auto least = [=](double a, double b) { return -most(-a, -b); };
  const auto soft = [=](double a, double b) {
    return most(a, b) + std::log1p(std::exp(a == b ? 0 : -std::abs(a - b)));
  };
  return {{Semiring::probability(), std::plus(), std::multiplies()},
          {Semiring::tropical(), least, std::plus()},
          {Semiring::log(), soft, std::plus()},
          {Semiring("widest", -infinity, infinity, "select(b, a, (a > b) | (a != a))",
                    "select(b, a, (a < b) | (a != a))"),
           most, least},
          {Semiring::negated_log(), [=](double a, double b) { return -soft(-a, -b); }, std::plus()},
          {Semiring::max_plus(), most, std::plus()}};
}

/// A fold on the host, which knows how far from it an f32 result may be.
struct HostFold {
  const Reference& reference;
  double value = reference.zero();
  double magnitude = 0;

  void add(double term) {
    value = reference.plus(value, term);
    magnitude += std::abs(term);
  }

  testing::AssertionResult matches(double actual) const {
    using enum Semiring::Kind;
    const Semiring::Kind kind = reference.semiring.kind();
    const double scale = kind == probability ? magnitude : std::max(std::abs(value), 1.0);
    const bool same = actual == value || (std::isnan(actual) && std::isnan(value));
    if (same || (std::isfinite(value) && std::abs(actual - value) <= 1e-6 * scale)) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << actual << " is not " << value;
  }
};

/// The position of an element of a line along the middle axis, which has `length`.
inline std::int64_t place(const Shape& shape, std::int64_t length, std::int64_t line,
                          std::int64_t i) {
  return (line / shape[2] * length + i) * shape[2] + line % shape[2];
}

/// Seeded shapes and data, and tiles so small that little data fills many.
class ScansOnDevice : public ArraysOnDevice {
 protected:
  void TearDown() override {
    ArraysOnDevice::TearDown();
    arrays::set_scan_tuning(std::nullopt);
  }

  /// Most trials need kernels of their own, which a compiler for the processor takes long over.
  int trials(int usual) const {
    if (is_full_run()) return 5 * usual;
    if (device.info().backend == Backend::check) return 3 * usual;
    return device.info().kind == DeviceKind::discrete_gpu ? usual : usual / 4;
  }

  std::int64_t below(std::int64_t end) { return static_cast<std::int64_t>(random() % end); }

  arrays::ScanTuning small_tiles() const {
    arrays::set_scan_tuning(std::nullopt);
    arrays::ScanTuning tuning = arrays::scan_tuning_for(device.info());
    const int group = 2 * static_cast<int>(device.info().subgroup_size);
    tuning.scan_group = tuning.segment_group = tuning.sort_group = tuning.argsort_group = group;
    tuning.scan_bytes = tuning.segment_bytes = 16;
    tuning.sort_items = tuning.argsort_items = 2;
    tuning.few_spans = 8;
    tuning.least_sort_span = 1;
    tuning.least_terms = 11;
    tuning.most_tiles = 3;
    return tuning;
  }

  /// Two trials in three get small tiles, which compile sooner, and every fourth 64-bit indices.
  void vary_kernels(int trial) const {
    arrays::set_scan_tuning(trial % 3 != 2 ? std::optional(small_tiles()) : std::nullopt);
    arrays::set_tuning(std::nullopt);
    arrays::Tuning tuning = arrays::tuning_for(device.info());
    if (trial % 4 == 3) tuning.narrow_limit = 0;
    arrays::set_tuning(tuning);
  }

  /// f32 elements on the host: dense, shifted, reversed with gaps, or transposed. Up to `specials`
  /// are NaN or infinite.
  Array random_view(Shape shape, int specials) {
    const std::int64_t kind = below(5);
    if (kind == 4) std::ranges::reverse(shape);
    std::int64_t count = 1;
    for (const std::int64_t length : shape) count *= length;
    std::vector<float> values = random_floats(2 * count + 1, -3, 3, random());
    for (std::int64_t left = below(specials + 1); left > 0; --left) {
      values[below(count + 1)] = std::array{NAN, INFINITY, -INFINITY}[below(3)];
    }
    const Slice part = kind == 2   ? Slice{1, count + 1}
                       : kind == 3 ? Slice{2 * count, 0, -2}
                                   : Slice{0, count};
    const Array view = reshape(Array(values)[part], shape);
    return kind == 4 ? transpose(view) : view;
  }

  /// A shape of three axes with about `count` elements, most of them along the middle one.
  Shape random_shape(std::int64_t count) {
    const std::int64_t outer = below(2) == 0 ? 1 : 1 + below(std::int64_t{2} << below(8));
    const std::int64_t inner = below(3) != 0 ? 1 : 1 + below(7);
    return {outer, 1 + below(2 * count / (outer * inner) + 1), inner};
  }

  std::mt19937 random{7};
};

}  // namespace weft::test
