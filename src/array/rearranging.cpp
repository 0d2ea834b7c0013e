// The views of weft/manipulation.hpp.

#include <algorithm>
#include <numeric>
#include <utility>

#include "array/graph/reduction.hpp"
#include "array/graph/view.hpp"
#include "base/misuse.hpp"
#include "weft/manipulation.hpp"

namespace weft {

using namespace arrays;

namespace {

// The axes that `mask` does not hold.
Array without_axes(const View& view, std::uint64_t mask) {
  Shape shape;
  Walk walk{view.walk.offset};
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (has_axis(mask, axis)) continue;
    shape.push_back(view.shape[axis]);
    walk.strides.push_back(view.walk.strides[axis]);
  }
  return make_view(view.storage, std::move(shape), std::move(walk));
}

std::vector<int> axes_in_order(const Shape& shape) {
  std::vector<int> axes(shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

Array exchanged(std::string_view name, const Array& x, int first, int second) {
  const Shape& shape = view_of(name, x).shape;
  std::vector<int> order = axes_in_order(shape);
  std::swap(order[checked_axis(name, first, shape)], order[checked_axis(name, second, shape)]);
  return transpose(x, order);
}

}  // namespace

Array expand_dims(const Array& x, const Axes& axes) {
  const View& view = view_of("expand_dims", x);
  const std::vector<int> places = axes.list.value_or(std::vector<int>());
  Shape shape(view.shape.size() + places.size(), 1);
  checked_count("expand_dims", shape);
  for (const int axis : places) {
    if (axis >= -std::ssize(shape) && axis < std::ssize(shape)) continue;
    fail(Misuse::axis, "expand_dims: axis {} is out of range for shape {}", axis,
         text_of(view.shape));
  }
  const std::uint64_t added = axis_mask("expand_dims", places, shape);
  Walk walk{view.walk.offset, Strides(shape.size())};
  for (std::size_t axis = 0, old = 0; axis < shape.size(); ++axis) {
    if (has_axis(added, axis)) continue;
    shape[axis] = view.shape[old];
    walk.strides[axis] = view.walk.strides[old++];
  }
  return make_view(view.storage, std::move(shape), std::move(walk));
}

Array squeeze(const Array& x, const Axes& axes) {
  const View& view = view_of("squeeze", x);
  std::uint64_t dropped = axis_mask("squeeze", axes, view.shape);
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (!has_axis(dropped, axis) || view.shape[axis] == 1) continue;
    if (axes.list) {
      fail(ErrorCode::invalid_argument, "squeeze: axis {} of shape {} does not have length 1", axis,
           text_of(view.shape));
    }
    dropped ^= std::uint64_t{1} << axis;
  }
  return without_axes(view, dropped);
}

Array flip(const Array& x, const Axes& axes) {
  const Shape& shape = view_of("flip", x).shape;
  const std::uint64_t flipped = axis_mask("flip", axes, shape);
  std::vector<Index> indices;
  indices.reserve(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    indices.emplace_back(Slice{.step = has_axis(flipped, axis) ? -1 : 1});
  }
  return x.subscript(indices);
}

Array moveaxis(const Array& x, const Axes& sources, const Axes& destinations) {
  const Shape& shape = view_of("moveaxis", x).shape;
  const std::vector<int> from = sources.list.value_or(axes_in_order(shape));
  const std::vector<int> to = destinations.list.value_or(axes_in_order(shape));
  if (from.size() != to.size()) {
    fail(ErrorCode::invalid_argument, "moveaxis: axes {} and {} differ in number",
         text_of(Shape(from.begin(), from.end())), text_of(Shape(to.begin(), to.end())));
  }
  const std::uint64_t moved = axis_mask("moveaxis", from, shape);
  const std::uint64_t taken = axis_mask("moveaxis", to, shape);
  std::vector<int> order(shape.size());
  for (std::size_t number = 0; number < from.size(); ++number) {
    order[checked_axis("moveaxis", to[number], shape)] = from[number];
  }
  int next = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (has_axis(taken, axis)) continue;
    while (has_axis(moved, next)) ++next;
    order[axis] = next++;
  }
  return transpose(x, order);
}

Array swapaxes(const Array& x, int first, int second) {
  return exchanged("swapaxes", x, first, second);
}

Array matrix_transpose(const Array& x) { return exchanged("matrix_transpose", x, -2, -1); }

Array diagonal(const Array& x, std::int64_t offset, int rows, int columns) {
  const View& view = view_of("diagonal", x);
  const int down = checked_axis("diagonal", rows, view.shape);
  const int across = checked_axis("diagonal", columns, view.shape);
  const Array others = without_axes(view, axis_mask("diagonal", {rows, columns}, view.shape));
  const std::int64_t shift = std::clamp(offset, -view.shape[down], view.shape[across]);
  const std::int64_t row = std::max<std::int64_t>(-shift, 0);
  const std::int64_t column = std::max<std::int64_t>(shift, 0);
  const Strides& strides = view.walk.strides;
  Shape shape = others.shape();
  shape.push_back(std::min(view.shape[down] - row, view.shape[across] - column));
  Walk walk{view.walk.offset + row * strides[down] + column * strides[across], others.strides()};
  walk.strides.push_back(strides[down] + strides[across]);
  if (count_of(shape) == 0) walk.offset = 0;
  return make_view(view.storage, std::move(shape), std::move(walk));
}

std::vector<Array> unstack(const Array& x, int axis) {
  const Array first = moveaxis(x, checked_axis("unstack", axis, view_of("unstack", x).shape), 0);
  std::vector<Array> parts;
  parts.reserve(first.shape()[0]);
  for (std::int64_t index = 0; index < first.shape()[0]; ++index) parts.push_back(first[index]);
  return parts;
}

Shape broadcast_shapes(const std::vector<Shape>& shapes) {
  Shape common;
  for (const Shape& shape : shapes) {
    checked_count("broadcast_shapes", shape);
    if (const Shape before = common; !broadcast_with(common, shape)) {
      fail(ErrorCode::invalid_argument, "shapes {} and {} cannot be broadcast together",
           text_of(before), text_of(shape));
    }
  }
  return common;
}

std::vector<Array> broadcast_arrays(const std::vector<Array>& arrays) {
  Shape shape;
  for (const Array& x : arrays) {
    shape = broadcast_shapes({shape, view_of("broadcast_arrays", x).shape});
  }
  std::vector<Array> results = arrays;
  for (Array& x : results) x = broadcast_to(x, shape);
  return results;
}

}  // namespace weft
