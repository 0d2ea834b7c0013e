// The functions of weft/indexing.hpp that take indices along one axis.

#include "array/graph/view.hpp"
#include "array/indexing/selection.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

Selection slices(std::string_view name, const Array& x, const Array& indices, int given_axis,
                 IndexMode mode = IndexMode::raise) {
  const Shape& shape = view_of(name, x).shape;
  const std::size_t axis = checked_axis(name, given_axis, shape);
  return {x, {{axis, checked_indices(name, indices, shape, axis, mode)}}, axis};
}

Selection lines(std::string_view name, const Array& x, const Array& indices, int given_axis) {
  const Shape& shape = view_of(name, x).shape;
  const std::size_t along = checked_axis(name, given_axis, shape);
  Shape others = shape;
  others[along] = 1;
  if (view_of(name, indices).shape.size() != shape.size() ||
      !broadcast_with(others, indices.shape())) {
    fail(ErrorCode::invalid_argument,
         "{}: indices of shape {} do not match shape {} beside axis {}", name,
         text_of(indices.shape()), text_of(shape), given_axis);
  }
  Selection selection{x};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    selection.picks.push_back({axis, axis == along ? checked_indices(name, indices, shape, axis)
                                                   : indices_along(shape, axis)});
  }
  return selection;
}

Array copy_for(std::string_view name, const Array& x) {
  view_of(name, x);
  return copy(x);
}

}  // namespace

Array take(const Array& x, const Array& indices, const TakeOptions& options) {
  view_of("take", x);
  const Array source = options.axis ? x : reshape(x, {-1});
  return read("take", slices("take", source, indices, options.axis.value_or(0), options.mode));
}

Array take_along_axis(const Array& x, const Array& indices, int axis) {
  return read("take_along_axis", lines("take_along_axis", x, indices, axis));
}

void put_along_axis(const Array& x, const Array& indices, const Operand& values, int axis) {
  write("put_along_axis", lines("put_along_axis", x, indices, axis), values);
}

Array scatter(const Array& x, const Array& indices, const Operand& values, int axis) {
  Array result = copy_for("scatter", x);
  write("scatter", slices("scatter", result, indices, axis), values);
  return result;
}

Array scatter_add(const Array& x, const Array& indices, const Operand& values, int axis) {
  Array result = copy_for("scatter_add", x);
  accumulate("scatter_add", slices("scatter_add", result, indices, axis), values);
  return result;
}

}  // namespace weft
