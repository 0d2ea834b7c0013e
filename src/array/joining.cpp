// The new arrays of weft/manipulation.hpp.

#include <algorithm>
#include <memory>
#include <utility>

#include "array/evaluation/launch.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/primitive.hpp"
#include "array/graph/view.hpp"
#include "array/indexing/selection.hpp"
#include "base/misuse.hpp"
#include "weft/manipulation.hpp"

namespace weft {

using namespace arrays;

namespace {

// Copies each part into its slice of the result, which has `dtype` and `strides`.
void copy_parts(const Device& device, std::span<const Placed> parts, const RawBuffer& output,
                DType dtype, const Strides& strides, int axis) {
  const Storage result(dtype, static_cast<std::int64_t>(output.size_bytes() / size_of(dtype)));
  Walk walk{0, strides};
  for (const Placed& part : parts) {
    const std::uint64_t size = size_of(part.dtype);
    const auto source = std::make_shared<Storage>(part.dtype, part.buffer.size_bytes() / size);
    source->buffer = part.buffer;
    source->address = part.aligned ? 0 : part.buffer.native_address();
    const Program program =
        fuse(part.shape, source, broadcast_walk(part.shape, part.walk, part.shape));
    launch_map(device, program, result, output, walk);
    walk.offset += part.shape[axis] * strides[axis];
  }
}

Array join(std::string_view name, const std::vector<Array>& arrays, int given_axis) {
  Shape shape = view_of(name, arrays[0]).shape;
  const int axis = checked_axis(name, given_axis, shape);
  DType dtype = arrays[0].dtype();
  std::vector<Array> parts;
  shape[axis] = 0;
  for (const Array& x : arrays) {
    Shape own = view_of(name, x).shape;
    if (own.size() == shape.size()) shape[axis] += own[axis];
    if (own.size() == shape.size()) own[axis] = shape[axis];
    if (own != shape) {
      fail(ErrorCode::invalid_argument, "{}: shapes {} and {} differ other than along axis {}",
           name, text_of(arrays[0].shape()), text_of(x.shape()), given_axis);
    }
    checked_count(name, shape);
    dtype = promote_types(dtype, x.dtype());
    if (x.size() > 0) parts.push_back(x);
  }
  const auto launch = [dtype, axis, strides = dense_strides(shape)](const Device& device,
                                                                    std::span<const Placed> inputs,
                                                                    const RawBuffer& output) {
    copy_parts(device, inputs, output, dtype, strides, axis);
  };
  return make_primitive(name, dtype, std::move(shape), parts, launch);
}

void require_arrays(std::string_view name, const std::vector<Array>& arrays) {
  if (arrays.empty()) fail(ErrorCode::invalid_argument, "{}: there are no arrays to join", name);
  for (const Array& x : arrays) view_of(name, x);
}

// Repeats `x` along new axes, and merges each with its own. `outer` says which comes first.
Array repeated(std::string_view name, const Array& x, const Shape& counts, bool outer) {
  Shape single, multiple, merged;
  for (std::size_t axis = 0; axis < counts.size(); ++axis) {
    const std::int64_t length = x.shape()[axis], count = counts[axis];
    if (count < 0) fail(ErrorCode::invalid_argument, "{}: the count {} is negative", name, count);
    merged.push_back(checked_count(name, {length, count}));
    single.push_back(length);
    multiple.push_back(length);
    if (count == 1) continue;
    single.insert(single.end() - (outer ? 1 : 0), 1);
    multiple.insert(multiple.end() - (outer ? 1 : 0), count);
  }
  checked_count(name, merged);
  return reshape(copy(broadcast_to(reshape(x, single), multiple)), merged);
}

}  // namespace

Array concatenate(const std::vector<Array>& arrays, std::optional<int> axis) {
  require_arrays("concatenate", arrays);
  if (axis) return join("concatenate", arrays, *axis);
  std::vector<Array> flat = arrays;
  for (Array& x : flat) x = reshape(x, {-1});
  return join("concatenate", flat, 0);
}

Array stack(const std::vector<Array>& arrays, int axis) {
  require_arrays("stack", arrays);
  const Shape& shape = arrays[0].shape();
  if (axis < -std::ssize(shape) - 1 || axis > std::ssize(shape)) {
    fail(Misuse::axis, "stack: axis {} is out of range for shape {}", axis, text_of(shape));
  }
  std::vector<Array> layers;
  for (const Array& x : arrays) {
    if (x.shape() != shape) {
      fail(ErrorCode::invalid_argument, "stack: shapes {} and {} differ", text_of(shape),
           text_of(x.shape()));
    }
    layers.push_back(expand_dims(x, axis));
  }
  return join("stack", layers, axis);
}

Array roll(const Array& x, const std::vector<std::int64_t>& shifts, const Axes& axes) {
  const Shape& shape = view_of("roll", x).shape;
  if (!axes.list) return reshape(roll(reshape(x, {-1}), shifts, 0), shape);
  const std::vector<int>& list = *axes.list;
  if (shifts.size() != list.size() && shifts.size() != 1 && list.size() != 1) {
    fail(ErrorCode::invalid_argument, "roll: shifts {} do not match axes {}", text_of(shifts),
         text_of(Shape(list.begin(), list.end())));
  }
  Shape totals(shape.size());
  for (std::size_t k = 0; k < (list.size() == 1 ? shifts.size() : list.size()); ++k) {
    const int axis = checked_axis("roll", list[k % list.size()], shape);
    const std::int64_t length = std::max<std::int64_t>(shape[axis], 1);
    totals[axis] = (totals[axis] + shifts[k % shifts.size()] % length + length) % length;
  }
  Array positions = positions_of(shape, view_of("roll", x).walk);
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (totals[axis] == 0) continue;
    const std::int64_t stride = x.strides()[axis];
    positions = positions + where(indices_along(shape, axis) < totals[axis],
                                  (shape[axis] - totals[axis]) * stride, -totals[axis] * stride);
  }
  return gather("roll", x, positions);
}

Array repeat(const Array& x, std::int64_t count, std::optional<int> axis) {
  const Shape& shape = view_of("repeat", x).shape;
  if (!axis) return repeat(reshape(x, {-1}), count, 0);
  Shape counts(shape.size(), 1);
  counts[checked_axis("repeat", *axis, shape)] = count;
  return repeated("repeat", x, counts, false);
}

Array tile(const Array& x, const std::vector<std::int64_t>& counts) {
  Shape shape = view_of("tile", x).shape, all = counts;
  const std::size_t rank = std::max(shape.size(), all.size());
  shape.insert(shape.begin(), rank - shape.size(), 1);
  all.insert(all.begin(), rank - all.size(), 1);
  return repeated("tile", reshape(x, shape), all, true);
}

}  // namespace weft
