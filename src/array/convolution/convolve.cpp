// The modes, the types and the choice of method for weft/convolve.hpp.

#include "weft/convolve.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "array/convolution/methods.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/complex.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;
using namespace arrays::convolution;

namespace {

// NumPy and SciPy each have their own idea of the middle of a full result.
enum class Middle : std::uint8_t {
  of_longer,       // As long as the longer input.
  of_longer_late,  // The same, but one later if the second is longer and the first is even.
  of_first,        // As long as the first input.
  of_first_late,   // The same, but one later if the second is even.
};

struct Request {
  std::string_view operation;
  bool correlates;
  Middle middle;
  ConvolveMode mode;
  ConvolveMethod method;
};

// The start and the length of the wanted part, along an axis on which the inputs are `m` and `n`.
std::pair<std::int64_t, std::int64_t> part_of(const Request& request, std::int64_t m,
                                              std::int64_t n) {
  if (request.mode == ConvolveMode::full) return {0, m + n - 1};
  if (request.mode == ConvolveMode::valid) return {std::min(m, n) - 1, std::abs(m - n) + 1};
  if (request.middle == Middle::of_first_late) return {n / 2, m};
  if (request.middle == Middle::of_first || m >= n) return {(n - 1) / 2, m};
  return {request.middle == Middle::of_longer_late ? m / 2 : (m - 1) / 2, n};
}

void require_shapes(const Request& request, const Shape& a, const Shape& v) {
  const auto refuse = [&](std::string_view rule) {
    fail(ErrorCode::invalid_argument, "{}: {}, but the shapes are {} and {}", request.operation,
         rule, text_of(a), text_of(v));
  };
  if (std::max<std::size_t>(a.size(), 1) != std::max<std::size_t>(v.size(), 1) || a.size() > 2) {
    refuse("the arrays must both have one axis or both have two");
  }
  if (count_of(a) == 0 || count_of(v) == 0) refuse("the arrays must not be empty");
  if (request.mode == ConvolveMode::valid && a.size() == 2 &&
      ((a[0] < v[0] && a[1] > v[1]) || (a[0] > v[0] && a[1] < v[1]))) {
    refuse("in mode valid one array must be at least as large as the other along each axis");
  }
}

Array as_plane(const Array& x) {
  if (x.ndim() == 2) return x;
  return x.ndim() == 1 ? x[new_axis] : x[{new_axis, new_axis}];
}

// Costs are in the time of one multiply-add of `by_tiles`. They are the same for every device, as
// the graph names none.
Array cheapest(const Problem& problem, bool may_transform) {
  constexpr double few_taps = 256;
  constexpr double results_that_fill_a_device = 1 << 14;
  constexpr double cost_of_a_reduced_term = 16;
  constexpr double cost_of_a_transformed_point = 16;  // For each doubling of the points.
  constexpr double cost_of_starting_transforms = 1 << 24;

  const auto taps = static_cast<double>(problem.taps.size());
  if (taps <= few_taps) return by_tiles(problem);
  const auto results = static_cast<double>(count_of(problem.shape));
  const Shape lengths = transform_shape(problem);
  const double points = static_cast<double>(lengths[0]) * static_cast<double>(lengths[1]);
  const double tiles = taps * std::max(results, results_that_fill_a_device);
  const double reduction = is_interior(problem) ? taps * results * cost_of_a_reduced_term : tiles;
  const double transforms =
      cost_of_starting_transforms + cost_of_a_transformed_point * points * std::log2(points);
  if (may_transform && transforms < std::min(tiles, reduction)) {
    return by_tiles(problem, by_fft(problem));
  }
  return reduction < tiles ? by_reduction(problem) : by_tiles(problem);
}

Array convolve_as(const Request& request, const Array& a, const Array& v) {
  require_shapes(request, view_of(request.operation, a).shape, view_of(request.operation, v).shape);
  const DType type = promote_types(a.dtype(), v.dtype());
  const bool exact = !is_inexact(type);
  const bool transforms = request.method == ConvolveMethod::fft;
  const DType working = exact && transforms ? DType::f64 : wide_type(type);

  Problem problem{request.operation, as_plane(as_type(a, working)), as_plane(as_type(v, working))};
  if (request.correlates) {
    problem.taps = reversed(is_complex(v.dtype()) ? conj(problem.taps) : problem.taps);
  }
  for (const int axis : {0, 1}) {
    const auto [start, length] =
        part_of(request, problem.signal.shape()[axis], problem.taps.shape()[axis]);
    problem.start.push_back(start);
    problem.shape.push_back(length);
  }
  checked_count(request.operation, problem.shape);
  if (problem.taps.size() > problem.signal.size()) std::swap(problem.signal, problem.taps);

  Array result = transforms ? copy(by_fft(problem))
                            : cheapest(problem, !exact && request.method != ConvolveMethod::direct);
  if (exact && transforms) result = round(result);
  // A narrow integer wraps, where a float would saturate.
  if (exact && transforms && size_of(type) < 8) result = astype(result, DType::i64);
  result = as_type(result, type);
  return a.ndim() == 2 ? result : result[0];
}

bool is_plane(std::string_view operation, const Array& x) {
  return view_of(operation, x).shape.size() == 2;
}

Array convolve_planes(const Request& request, const Array& a, const Array& v) {
  if (!is_plane(request.operation, a) || !is_plane(request.operation, v)) {
    fail(ErrorCode::invalid_argument,
         "{}: the arrays must both have two axes, but the shapes are {} and {}", request.operation,
         text_of(a.shape()), text_of(view_of(request.operation, v).shape));
  }
  return convolve_as(request, a, v);
}

}  // namespace

Array convolve(const Array& a, const Array& v, const ConvolveOptions& options) {
  const Middle middle = is_plane("convolve", a) ? Middle::of_first : Middle::of_longer;
  return convolve_as(
      {"convolve", false, middle, options.mode.value_or(ConvolveMode::full), options.method}, a, v);
}

Array correlate(const Array& a, const Array& v, const ConvolveOptions& options) {
  const bool plane = is_plane("correlate", a);
  return convolve_as(
      {"correlate", true, plane ? Middle::of_first : Middle::of_longer_late,
       options.mode.value_or(plane ? ConvolveMode::full : ConvolveMode::valid), options.method},
      a, v);
}

Array convolve2d(const Array& a, const Array& v, const ConvolveOptions& options) {
  return convolve_planes({"convolve2d", false, Middle::of_first,
                          options.mode.value_or(ConvolveMode::full), options.method},
                         a, v);
}

Array correlate2d(const Array& a, const Array& v, const ConvolveOptions& options) {
  return convolve_planes({"correlate2d", true, Middle::of_first_late,
                          options.mode.value_or(ConvolveMode::full), options.method},
                         a, v);
}

Array fftconvolve(const Array& a, const Array& v, ConvolveMode mode) {
  const auto inexact = [](const Array& x) {
    const DType type = view_of("fftconvolve", x).storage->dtype;
    return as_type(x, is_inexact(type) ? wide_type(type) : DType::f64);
  };
  return convolve_as({"fftconvolve", false, Middle::of_first, mode, ConvolveMethod::fft},
                     inexact(a), inexact(v));
}

}  // namespace weft
