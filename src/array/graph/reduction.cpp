#include "array/graph/reduction.hpp"

#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "base/format.hpp"

namespace weft::arrays {

DType folded_type(Fold fold, DType type) {
  if (finds_place(fold)) return DType::i64;
  if (is_inexact(type) || fold == Fold::min || fold == Fold::max) return type;
  if (fold == Fold::mean || fold == Fold::logsumexp) return DType::f64;
  return kind_of(type) == Kind::unsigned_integer ? DType::u64 : DType::i64;
}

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

Array reduce(std::string_view name, Fold fold, const Array& x, const ReduceOptions& options,
             std::optional<Number> of_nothing) {
  const View& view = view_of(name, x);
  const std::uint64_t mask = axis_mask(name, options.axis, view.shape);
  const DType type = folded_type(fold, view.storage->dtype);
  if (fold != Fold::sum && fold != Fold::mean && fold != Fold::prod) {
    refuse_complex(name, view.storage->dtype);
  }
  Shape shape;
  bool nothing = false;
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    const bool reduced = has_axis(mask, axis);
    nothing = nothing || (reduced && view.shape[axis] == 0);
    if (!reduced || normalizes(fold)) {
      shape.push_back(view.shape[axis]);
    } else if (options.keepdims) {
      shape.push_back(1);
    }
  }
  if (nothing && !of_nothing) {
    fail(ErrorCode::invalid_argument, "{}: shape {} has no elements along the reduced axes", name,
         text_of(view.shape));
  }
  if (nothing) return constant(name, shape, *of_nothing, type);

  Operation operation{.form = Operation::Form::reduction,
                      .fold = fold,
                      .takes = wide_type(finds_place(fold) ? view.storage->dtype : type),
                      .reduced_axes = mask,
                      .shape = view.shape,
                      .extents = view.shape};
  operation.inputs.push_back({view.storage, broadcast_walk(view.shape, view.walk, view.shape)});
  StoragePtr storage = make_pending(type, count_of(shape), std::move(operation));
  return make_view(std::move(storage), std::move(shape));
}

}  // namespace weft::arrays
