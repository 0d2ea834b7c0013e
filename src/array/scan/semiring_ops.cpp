// The element-wise functions and the reductions of weft/semiring_ops.hpp.

#include "weft/semiring_ops.hpp"

#include <cmath>
#include <utility>
#include <vector>

#include "array/graph/definitions.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/reduction.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "array/scan/launch.hpp"
#include "array/semiring/source.hpp"

namespace weft {

using namespace arrays;

namespace {

Array as_weights(std::string_view name, const Array& x, const Semiring& semiring) {
  return as_type(x, semiring_type(name, semiring, view_of(name, x).storage->dtype));
}

// `name` is also that of the function in the semiring's source.
Array apply_in(std::string_view name, const Operand& a, const Operand& b,
               const Semiring& semiring) {
  const DType type = semiring_type(name, semiring, common_type(name, {&a, &b}));
  const Function function = define_function(semiring_source(name, semiring, type), name, name);
  return as_type(apply_as(name, function, {&a, &b}, wide_type(type), wide_type(type)), type);
}

// Puts the reduced axes side by side, where the last of them is.
Array reduce_custom(std::string_view name, const Array& x, const Semiring& semiring,
                    const ReduceOptions& options) {
  const std::uint64_t mask = axis_mask(name, options.axis, view_of(name, x).shape);
  const DType type = semiring_type(name, semiring, x.dtype());
  const Monoid monoid = Monoid::of(name, semiring, type);
  Shape shape;
  AxisSplit split;
  std::vector<int> order, reduced, after;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const bool goes = has_axis(mask, axis), is_inner = mask >> axis == 0;
    (goes ? reduced : is_inner ? after : order).push_back(axis);
    (goes ? split.length : is_inner ? split.inner : split.outer) *= x.shape()[axis];
    if (!goes || options.keepdims) shape.push_back(goes ? 1 : x.shape()[axis]);
  }
  if (x.size() == 0) return constant(name, shape, monoid.of_nothing(), type);
  order.insert(order.end(), reduced.begin(), reduced.end());
  order.insert(order.end(), after.begin(), after.end());
  const Array terms = transpose(x, order);
  return make_fusing_primitive(
      name, type, std::move(shape), {&terms, 1},
      [=](const Device& device, std::span<const Placed> inputs, const RawBuffer& output) {
        launch_fold(device, monoid, inputs[0], split, output);
      });
}

}  // namespace

Array semiring_plus(const Operand& a, const Operand& b, const Semiring& semiring) {
  return apply_in("semiring_plus", a, b, semiring);
}

Array semiring_times(const Operand& a, const Operand& b, const Semiring& semiring) {
  return apply_in("semiring_times", a, b, semiring);
}

Array semiring_reduce(const Array& x, const Semiring& semiring, const ReduceOptions& options) {
  using enum Semiring::Kind;
  constexpr std::string_view name = "semiring_reduce";
  if (semiring.kind() == custom) return reduce_custom(name, x, semiring, options);
  const Array weights = as_weights(name, x, semiring);
  if (semiring.kind() == negated_log) {
    // Subtracting from 0 gives the semiring's one as 0, not as -0.
    return 0 - reduce(name, Fold::logsumexp, -weights, options, -INFINITY);
  }
  const Fold fold = semiring.kind() == tropical   ? Fold::min
                    : semiring.kind() == max_plus ? Fold::max
                    : semiring.kind() == log      ? Fold::logsumexp
                                                  : Fold::sum;
  const DType type = weights.dtype();
  return as_type(reduce(name, fold, weights, options, weight_in(semiring.zero(), type)), type);
}

Array semiring_winner(const Array& x, const Semiring& semiring, std::optional<int> axis) {
  constexpr std::string_view name = "semiring_winner";
  require_winners(name, semiring);
  const Fold fold = semiring.kind() == Semiring::Kind::tropical ? Fold::argmin : Fold::argmax;
  return reduce(name, fold, x, {.axis = axis ? Axes(*axis) : Axes()}, -1);
}

}  // namespace weft
