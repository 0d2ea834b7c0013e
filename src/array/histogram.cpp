// The functions of weft/statistics.hpp that count into bins.

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "array/evaluation/write.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/searching.hpp"
#include "weft/sort.hpp"
#include "weft/statistics.hpp"

namespace weft {

using namespace arrays;

namespace {

// Past this many, f32 cannot place a value to within one bin by arithmetic.
constexpr std::int64_t most_computed_bins = 1 << 20;
constexpr std::int64_t most_bins = std::int64_t{1} << 28;

// The number, or the total of the `weights`, of the elements in each of `count` bins. A negative
// bin is none.
Array tally(std::string_view name, const Array& bins, std::int64_t count, const Array& weights) {
  if (!weights.valid()) {
    const DType type = bins.size() <= UINT32_MAX ? DType::u32 : DType::i64;
    const Array counts = zeros({count}, type);
    scatter_into(name, Function::scatter_add, counts, bins, ones({}, type));
    return astype(counts, DType::i64);
  }
  if (weights.shape() != bins.shape()) {
    fail(ErrorCode::invalid_argument, "{}: weights of shape {} do not match shape {}", name,
         text_of(weights.shape()), text_of(bins.shape()));
  }
  const DType given = weights.dtype();
  Array totals = zeros({count}, is_inexact(given) ? promote_types(given, DType::f64) : DType::i64);
  scatter_into(name, Function::scatter_add, totals, bins, weights);
  return totals;
}

// As NumPy's: worked out in the data's type if the data gave the range, and otherwise in f64.
std::vector<double> equal_edges(const Array& x, const HistogramOptions& options) {
  if (options.bins < 1 || options.bins > most_bins) {
    fail(ErrorCode::invalid_argument, "histogram: there must be 1 to 2^28 bins, not {}",
         options.bins);
  }
  const bool from_data = !options.range && x.size() > 0;
  auto [first, last] = from_data ? std::pair(min(x).item<double>(), max(x).item<double>())
                                 : options.range.value_or(std::pair(0.0, 1.0));
  if (!(first <= last) || !std::isfinite(last - first)) {
    fail(ErrorCode::invalid_argument, "histogram: the {} from {} to {} is not finite and rising",
         from_data ? "data's range" : "range", first, last);
  }
  const auto step = [&](double value) { return from_data ? rounded_to(x.dtype(), value) : value; };
  if (first == last) {
    first = step(first - 0.5);
    last = step(last + 0.5);
  }
  const double width = step(step(last - first) / static_cast<double>(options.bins));
  std::vector<double> edges(options.bins + 1, rounded_to(x.dtype(), last));
  for (std::int64_t k = 0; k < options.bins; ++k) {
    edges[k] = rounded_to(x.dtype(), step(static_cast<double>(k) * width) + first);
  }
  if (std::ranges::adjacent_find(edges, std::not_fn(std::less())) != edges.end()) {
    fail(ErrorCode::invalid_argument, "histogram: {} cannot hold {} bins from {} to {}",
         name_of(x.dtype()), options.bins, first, last);
  }
  return edges;
}

Array searched_bins(const Array& x, const Array& edges) {
  const Array bins = searchsorted(edges[Slice{0, -1}], x, Side::right) - 1;
  return where(x <= edges[-1], bins, -1);
}

// Arithmetic finds the bin or a neighbour, and the edges decide.
Array computed_bins(const Array& x, const Array& edges, double first, double scale) {
  const std::int64_t last = edges.size() - 2;
  const Array guess = clip(astype((x - first) * scale, DType::i32), 0, last);
  const Array below = x < gather("histogram", edges, guess);
  const Array above = x >= gather("histogram", edges, guess + 1);
  return where(x <= edges[-1], minimum(guess - below + above, last), -1);
}

void require_edges(const Array& edges) {
  if (edges.ndim() != 1 || edges.size() < 2 || is_complex(edges.dtype())) {
    fail(ErrorCode::invalid_argument, "histogram: {} of shape {} is not two real edges or more",
         name_of(edges.dtype()), text_of(edges.shape()));
  }
  const Array falls = !(edges[Slice{0, -1}] <= edges[Slice{1}]);
  if (!any(falls).item<bool>()) return;
  const auto at = argmax(falls).item<std::int64_t>();
  fail(ErrorCode::invalid_argument, "histogram: the edges must rise, but {} follows {}",
       edges[at + 1].item<double>(), edges[at].item<double>());
}

}  // namespace

Histogram histogram(const Array& x, const HistogramOptions& options) {
  refuse_complex("histogram", view_of("histogram", x).storage->dtype);
  Array edges = options.edges, bins;
  if (edges.valid()) {
    require_edges(edges);
    bins = searched_bins(x, edges);
  } else {
    // Evaluated, so that its extremes cannot round their way out of the range that they gave.
    if (!options.range) x.eval();
    const Array values = is_real(x.dtype()) ? x : astype(x, DType::f64);
    const std::vector<double> places = equal_edges(values, options);
    edges = astype(Array(places), values.dtype());
    const double scale = static_cast<double>(options.bins) / (places.back() - places.front());
    const bool computes = size_of(values.dtype()) >= 4 && options.bins <= most_computed_bins &&
                          scale > 1e-30 && scale < 1e30;
    bins = computes ? computed_bins(values, edges, places[0], scale) : searched_bins(values, edges);
  }
  Array counts = tally("histogram", bins, edges.size() - 1, options.weights);
  if (options.weights.valid()) counts = astype(counts, options.weights.dtype());
  if (options.density) counts = counts / astype(diff(edges), DType::f64) / sum(counts);
  return {counts, edges};
}

Array bincount(const Array& x, const BincountOptions& options) {
  const bool whole = kind_of(view_of("bincount", x).storage->dtype) < Kind::real;
  if (x.ndim() != 1 || (!whole && x.size() > 0)) {
    fail(ErrorCode::invalid_argument, "bincount: {} of shape {} is not a vector of integers",
         name_of(x.dtype()), text_of(x.shape()));
  }
  if (options.minlength < 0) {
    fail(ErrorCode::invalid_argument, "bincount: minlength {} is negative", options.minlength);
  }
  std::int64_t length = options.minlength;
  if (x.size() > 0) {
    const auto least = min(x.eval()).item<double>(), greatest = max(x).item<double>();
    if (least < 0 || greatest >= 0x1p53) {
      fail(ErrorCode::invalid_argument, "bincount: there can be no bin for {}",
           least < 0 ? least : greatest);
    }
    length = std::max(length, static_cast<std::int64_t>(greatest) + 1);
  }
  const Array& weights = options.weights;
  return tally(
      "bincount", x, length,
      weights.valid() ? astype(weights, promote_types(weights.dtype(), DType::f64)) : weights);
}

}  // namespace weft
