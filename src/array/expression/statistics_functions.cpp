#include <utility>
#include <vector>

#include "array/expression/adapters.hpp"
#include "array/graph/geometry.hpp"
#include "base/format.hpp"
#include "weft/manipulation.hpp"
#include "weft/statistics.hpp"

namespace weft::expression {
namespace {

Function spread(std::string_view name, Array (*apply)(const Array&, const VarianceOptions&)) {
  return {name, "a, axis=, dtype=, *, ddof=, correction=, keepdims=", [=](const Call& call) {
            if (call.given(3) && call.given(4)) {
              fail(ErrorCode::invalid_argument, "{}: give 'ddof' or 'correction', not both", name);
            }
            return apply(converted(call.get(0, to_array), call, 2),
                         {axes_at(call, 1), call.get_or(5, to_flag, false),
                          call.get_or(call.given(3) ? 3 : 4, to_real, 0.0)});
          }};
}

Function normalization(std::string_view name, Array (*apply)(const Array&, const Axes&)) {
  return {name, "x, axis=", [apply](const Call& call) {
            return apply(call.get(0, to_array), axes_at(call, 1));
          }};
}

Array call_diff(const Call& call) {
  const Array x = call.get(0, to_array);
  const int axis = call.get_or(2, to_axis, -1);
  Shape layer = x.shape();
  layer[arrays::checked_axis("diff", axis, layer)] = 1;
  const auto end = [&](std::size_t position) {
    const Array given = call.get(position, to_array);
    return given.ndim() == 0 ? broadcast_to(given, layer) : given;
  };
  std::vector<Array> parts{x};
  if (call.given(3)) parts.insert(parts.begin(), end(3));
  if (call.given(4)) parts.push_back(end(4));
  return diff(parts.size() == 1 ? x : concatenate(parts, axis), call.get_or(1, to_axis, 1), axis);
}

std::pair<double, double> to_range(const Value& value, std::string_view role) {
  const auto* ends = value.as<Sequence>();
  if (ends == nullptr || ends->items.size() != 2) {
    fail(ErrorCode::invalid_argument, "{} must be two numbers, such as (0, 1)", role);
  }
  return {to_real(ends->items[0], role), to_real(ends->items[1], role)};
}

std::vector<Array> call_histogram(const Call& call) {
  HistogramOptions options{.range = call.find(2, to_range),
                           .weights = call.get_or(4, to_array, Array()),
                           .density = call.get_or(3, to_flag, false)};
  if (call.given(1) && call.get(1, to_operand).number()) {
    options.bins = call.get(1, to_integer);
  } else if (call.given(1)) {
    options.edges = call.get(1, to_array);
  }
  const Histogram result = histogram(call.get(0, to_array), options);
  return {result.counts, result.edges};
}

Array call_bincount(const Call& call) {
  return bincount(call.get(0, to_array),
                  {call.get_or(1, to_array, Array()), integer_or(call, 2, 0)});
}

}  // namespace

std::vector<Function> statistics_functions() {
  return {
      spread("var", var),
      spread("std", stddev),
      normalization("softmax", softmax),
      normalization("log_softmax", log_softmax),
      {"diff", "a, n=, axis=, prepend=, append=", call_diff},
      {"histogram", "a, bins=, range=, density=, weights=", call_histogram},
      {"bincount", "x, weights=, minlength=", call_bincount},
  };
}

}  // namespace weft::expression
