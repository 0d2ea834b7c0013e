#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "weft/ops.hpp"

// Statistics beyond the reductions of weft/ops.hpp. A float result for booleans or integers is f64.

namespace weft {

/// What `var` and `stddev` reduce.
struct VarianceOptions {
  Axes axis{};            ///< The axes that are reduced.
  bool keepdims = false;  ///< Whether they stay in the result, with length 1.
  double ddof = 0;        ///< Taken from the count before dividing; 1 for a sample's variance.
};

/// The mean squared distance from the mean, in two passes, so that a large mean costs no accuracy.
Array var(const Array& x, const VarianceOptions& options = {});
/// Its square root: NumPy's `std`.
Array stddev(const Array& x, const VarianceOptions& options = {});

/// `exp(x) / sum(exp(x))` over `axes`, without overflow. As in SciPy, the default is all of them.
Array softmax(const Array& x, const Axes& axes = {});
/// Its logarithm, without underflow.
Array log_softmax(const Array& x, const Axes& axes = {});

/// The differences between neighbours along `axis`, taken `order` times; of booleans, whether they
/// differ.
Array diff(const Array& x, int order = 1, int axis = -1);
/// The sum of the diagonal `offset` places above the main one, of the last two axes.
Array trace(const Array& x, std::int64_t offset = 0);

/// The bins of a histogram, and what goes into them.
struct HistogramOptions {
  std::int64_t bins = 10;  ///< The number of equal bins.
  /// What they span; by default the least element to the greatest, for which the call waits.
  std::optional<std::pair<double, double>> range{};
  Array edges{};         ///< Rising edges, in place of the two above.
  Array weights{};       ///< What each element adds in place of 1; of the array's shape.
  bool density = false;  ///< Whether to scale the result so that its integral is 1.
};

/// Bin i holds the values from edge i up to edge i + 1, which only the last bin includes.
struct Histogram {
  Array counts;  ///< i64, or of the weights' type.
  Array edges;
};

/// The elements counted into bins. Those outside the edges, and NaN, are left out.
Histogram histogram(const Array& x, const HistogramOptions& options = {});

/// What `bincount` adds up.
struct BincountOptions {
  Array weights{};             ///< What each element adds in place of 1; the result is then f64.
  std::int64_t minlength = 0;  ///< The least length of the result.
};

/// How often each integer from 0 to the greatest occurs in the vector `x`. It waits for `x`.
Array bincount(const Array& x, const BincountOptions& options = {});

}  // namespace weft
