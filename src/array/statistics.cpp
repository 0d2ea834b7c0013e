// The functions of weft/statistics.hpp, but for those that count into bins.

#include "weft/statistics.hpp"

#include <algorithm>

#include "array/graph/elementwise.hpp"
#include "array/graph/reduction.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "array/schedule/schedule.hpp"
#include "base/format.hpp"
#include "weft/complex.hpp"
#include "weft/manipulation.hpp"

namespace weft {

using namespace arrays;

namespace {

DType inexact_type(DType type) { return is_inexact(type) ? type : DType::f64; }

// The number of elements along the axes in `mask`.
std::int64_t count_along(const Shape& shape, std::uint64_t mask) {
  std::int64_t count = 1;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (has_axis(mask, axis)) count *= shape[axis];
  }
  return count;
}

Array spread(std::string_view name, const Array& x, const VarianceOptions& options, bool root) {
  const Shape& shape = view_of(name, x).shape;
  const std::int64_t count = count_along(shape, axis_mask(name, options.axis, shape));
  const DType type = inexact_type(x.dtype());
  const Array wide = as_type(x, wide_type(type));
  const Array gaps = wide - mean(wide, {options.axis, true});
  const Array squares = is_complex(type) ? square(real(gaps)) + square(imag(gaps)) : square(gaps);
  const Array variance = sum(squares, {options.axis, options.keepdims}) /
                         std::max(static_cast<double>(count) - options.ddof, 0.0);
  return as_type(root ? sqrt(variance) : variance, part_type(type));
}

Array normalized(Fold fold, const Array& x, const Axes& axes) {
  const std::string_view name = name_of(fold);
  const Shape& shape = view_of(name, x).shape;
  const std::uint64_t mask = axis_mask(name, axes, shape);
  const DType type = inexact_type(x.dtype());
  refuse_complex(name, type);
  if (x.size() == 0) return zeros(shape, type);

  // Where the axes are the last, and a row of them is short enough, one kernel does it all.
  Shape rows = shape;
  std::int64_t length = 1;
  for (; !rows.empty() && (has_axis(mask, rows.size() - 1) || rows.back() == 1); rows.pop_back()) {
    length *= rows.back();
  }
  if (length > 1 && length <= longest_softmax_row && length == count_along(shape, mask)) {
    rows.push_back(length);
    return reshape(reduce(name, fold, reshape(as_type(x, type), rows), {.axis = -1}, {}), shape);
  }
  const Array wide = as_type(x, wide_type(type));
  const Array shifted = wide - max(wide, {axes, true});
  const Array terms = exp(shifted);
  const Array total = sum(terms, {axes, true});
  return as_type(fold == Fold::softmax ? terms / total : shifted - log(total), type);
}

}  // namespace

Array var(const Array& x, const VarianceOptions& options) {
  return spread("var", x, options, false);
}

Array stddev(const Array& x, const VarianceOptions& options) {
  return spread("std", x, options, true);
}

Array softmax(const Array& x, const Axes& axes) { return normalized(Fold::softmax, x, axes); }

Array log_softmax(const Array& x, const Axes& axes) {
  return normalized(Fold::log_softmax, x, axes);
}

Array diff(const Array& x, int order, int axis) {
  const int along = checked_axis("diff", axis, view_of("diff", x).shape);
  if (order < 0) fail(ErrorCode::invalid_argument, "diff: the order {} is negative", order);
  std::vector<Index> later(along + 1, Slice{}), earlier = later;
  later.back() = Slice{1};
  earlier.back() = Slice{0, -1};
  Array result = copy(x);
  for (int round = 0; round < order && result.shape()[along] > 0; ++round) {
    const Array a = result.subscript(later), b = result.subscript(earlier);
    result = x.dtype() == DType::boolean ? a != b : a - b;
  }
  return result;
}

Array trace(const Array& x, std::int64_t offset) { return sum(diagonal(x, offset), {.axis = -1}); }

}  // namespace weft
