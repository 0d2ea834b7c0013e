// The reductions of weft/ops.hpp.

#include <limits>
#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

std::uint64_t axis_mask(std::string_view name, const Axes& axes, const Shape& shape) {
  if (!axes.list) return ~std::uint64_t{0};
  // As in NumPy, a scalar passes for an array of one axis.
  if (shape.empty() && axes.list->size() == 1) {
    if (const int axis = axes.list->front(); axis == 0 || axis == -1) return 0;
  }
  std::uint64_t mask = 0;
  for (const int axis : *axes.list) {
    const std::uint64_t bit = std::uint64_t{1} << checked_axis(name, axis, shape);
    if ((mask & bit) != 0) {
      fail(ErrorCode::invalid_argument, "{}: axis {} is given twice", name, axis);
    }
    mask |= bit;
  }
  return mask;
}

DType result_type(Fold fold, DType type) {
  if (is_real(type) || fold == Fold::min || fold == Fold::max) return type;
  if (fold == Fold::mean || fold == Fold::logsumexp) return DType::f64;
  return kind_of(type) == Kind::unsigned_integer ? DType::u64 : DType::i64;
}

// `of_nothing` is the result where the reduced axes are empty; without one, that is an error.
Array reduce(std::string_view name, Fold fold, const Array& x, const ReduceOptions& options,
             std::optional<Number> of_nothing) {
  const View& view = view_of(name, x);
  const std::uint64_t mask = axis_mask(name, options.axis, view.shape);
  const DType type = result_type(fold, view.storage->dtype);
  Shape shape;
  bool nothing = false;
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    const bool reduced = (mask >> axis & 1) != 0;
    nothing = nothing || (reduced && view.shape[axis] == 0);
    if (!reduced || options.keepdims) shape.push_back(reduced ? 1 : view.shape[axis]);
  }
  if (nothing && !of_nothing) {
    fail(ErrorCode::invalid_argument, "{}: shape {} has no elements along the reduced axes", name,
         text_of(view.shape));
  }
  if (nothing) return constant(name, shape, *of_nothing, type);

  Operation operation{.form = Operation::Form::reduction,
                      .fold = fold,
                      .takes = wide_type(type),
                      .reduced_axes = mask,
                      .shape = view.shape,
                      .extents = view.shape};
  operation.inputs.push_back({view.storage, broadcast_walk(view.shape, view.walk, view.shape)});
  StoragePtr storage = make_pending(type, count_of(shape), std::move(operation));
  return make_view(std::move(storage), std::move(shape));
}

Array truth(std::string_view name, const Array& x) {
  return view_of(name, x).storage->dtype == DType::boolean ? x : astype(x, DType::boolean);
}

}  // namespace

Array sum(const Array& x, const ReduceOptions& options) {
  return reduce("sum", Fold::sum, x, options, 0);
}

Array prod(const Array& x, const ReduceOptions& options) {
  return reduce("prod", Fold::prod, x, options, 1);
}

Array mean(const Array& x, const ReduceOptions& options) {
  return reduce("mean", Fold::mean, x, options, std::numeric_limits<double>::quiet_NaN());
}

Array min(const Array& x, const ReduceOptions& options) {
  return reduce("min", Fold::min, x, options, std::nullopt);
}

Array max(const Array& x, const ReduceOptions& options) {
  return reduce("max", Fold::max, x, options, std::nullopt);
}

Array logsumexp(const Array& x, const ReduceOptions& options) {
  return reduce("logsumexp", Fold::logsumexp, x, options, -std::numeric_limits<double>::infinity());
}

Array any(const Array& x, const ReduceOptions& options) {
  return reduce("any", Fold::max, truth("any", x), options, false);
}

Array all(const Array& x, const ReduceOptions& options) {
  return reduce("all", Fold::min, truth("all", x), options, true);
}

}  // namespace weft
