#include "array/indexing/selection.hpp"

#include <algorithm>
#include <utility>

#include "array/evaluation/write.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "base/misuse.hpp"
#include "weft/searching.hpp"

namespace weft::arrays {
namespace {

Shape picked_shape(std::string_view name, const Selection& selection) {
  Shape shape;
  for (const Pick& pick : selection.picks) {
    if (const Shape before = shape; !broadcast_with(shape, pick.indices.shape())) {
      fail(Misuse::index, "{}: indices of shapes {} and {} cannot be broadcast together", name,
           text_of(before), text_of(pick.indices.shape()));
    }
  }
  return shape;
}

// An array over the picks' shape, with axes of length 1 for those that follow it in the result.
Array in_place_of_picks(const Selection& selection, const Array& x) {
  Shape shape = x.shape();
  shape.insert(shape.end(),
               selection.base.shape().size() - selection.picks.size() - selection.place, 1);
  return reshape(x, shape);
}

// The position of each selected element in the storage of the base.
Array locate(std::string_view name, const Selection& selection) {
  const View& view = view_of(name, selection.base);
  Shape shape;
  Walk walk{view.walk.offset};
  for (std::size_t axis = 0; axis < view.shape.size(); ++axis) {
    if (std::ranges::count(selection.picks, axis, &Pick::axis) > 0) continue;
    shape.push_back(view.shape[axis]);
    walk.strides.push_back(view.walk.strides[axis]);
  }
  const Shape picked = picked_shape(name, selection);
  const auto place = static_cast<std::ptrdiff_t>(selection.place);
  shape.insert(shape.begin() + place, picked.begin(), picked.end());
  walk.strides.insert(walk.strides.begin() + place, picked.size(), 0);
  checked_count(name, shape);
  Array positions = positions_of(shape, walk);
  for (const Pick& pick : selection.picks) {
    positions =
        positions + in_place_of_picks(selection, pick.indices) * view.walk.strides[pick.axis];
  }
  return positions;
}

// Whether each pick is the last of those that meet the same elements. They are numbered, and the
// greatest number wins, so the outcome does not depend on the order in which a device runs them.
Array is_last(std::string_view name, const Selection& selection) {
  const Shape shape = picked_shape(name, selection);
  Array slots = zeros({}, DType::i64);
  std::int64_t slot_count = 1;
  for (const Pick& pick : selection.picks) {
    const std::int64_t length = selection.base.shape()[pick.axis];
    slots = slots * length + pick.indices;
    slot_count *= length;
  }
  const DType type = count_of(shape) <= UINT32_MAX ? DType::u32 : DType::u64;
  const Array numbers = astype(positions_of(shape, {0, dense_strides(shape)}), type);
  const Array winners = zeros({slot_count}, type);
  scatter_into(name, Function::scatter_max, winners, slots, numbers);
  return in_place_of_picks(selection, gather(name, winners, slots) == numbers);
}

// `values` as an array that broadcasts to `shape`, for a target of `type`.
Array fitted(std::string_view name, const Operand& values, const Shape& shape, DType type) {
  if (values.number()) return constant(name, {}, *values.number(), type);
  Array x = values.array();
  const Shape& given = view_of(name, values.array()).shape;
  while (x.shape().size() > shape.size() && x.shape()[0] == 1) x = x[0];
  if (!broadcasts_to(x.shape(), shape)) {
    fail(ErrorCode::invalid_argument, "{}: shape {} cannot be broadcast to the selection's {}",
         name, text_of(given), text_of(shape));
  }
  if (is_complex(x.dtype()) && !is_complex(type)) {
    fail(Misuse::type, "{}: {} cannot be written to {}; take its real part", name,
         name_of(x.dtype()), name_of(type));
  }
  return x;
}

[[noreturn]] void fail_out_of_range(std::string_view name, const Array& index, const Shape& shape,
                                    std::size_t axis) {
  const Number value = index.dtype() == DType::u64 ? Number(index.item<std::uint64_t>())
                                                   : Number(index.item<std::int64_t>());
  fail(Misuse::index, "{}: index {} is out of range for axis {} of shape {}", name, text_of(value),
       axis, text_of(shape));
}

}  // namespace

Array indices_along(const Shape& shape, std::size_t axis) {
  Shape line(shape.size(), 1);
  line[axis] = shape[axis];
  return positions_of(line, {0, dense_strides(line)});
}

Array checked_indices(std::string_view name, const Array& indices, const Shape& shape,
                      std::size_t axis, IndexMode mode) {
  if (count_of(view_of(name, indices).shape) == 0) return zeros(indices.shape(), DType::i64);
  if (!is_integer(indices.dtype())) {
    fail(Misuse::index, "{}: indices must be integers, not {}", name, name_of(indices.dtype()));
  }
  const std::int64_t length = shape[axis];
  const bool raises = mode == IndexMode::raise || length == 0;
  if (raises) indices.eval();
  const Array wide = indices.dtype() == DType::u64 ? indices : astype(indices, DType::i64);
  if (!raises) {
    return astype(mode == IndexMode::wrap ? wide % length : clip(wide, 0, length - 1), DType::i64);
  }
  const Array stray = wide < -length || wide >= length;
  if (any(stray).item<bool>()) {
    fail_out_of_range(name, reshape(indices, {-1})[argmax(stray).item<std::int64_t>()], shape,
                      axis);
  }
  if (kind_of(indices.dtype()) == Kind::unsigned_integer) return astype(indices, DType::i64);
  return where(wide < 0, wide + length, wide);
}

Array read(std::string_view name, const Selection& selection) {
  return gather(name, selection.base, locate(name, selection));
}

void write(std::string_view name, const Selection& selection, const Operand& values) {
  Array positions = locate(name, selection);
  const Array given = fitted(name, values, positions.shape(), selection.base.dtype());
  if (!selection.distinct && positions.size() > 1) {
    positions = where(is_last(name, selection), positions, -1);
  }
  scatter_into(name, Function::scatter_store, selection.base, positions, given);
}

void accumulate(std::string_view name, const Selection& selection, const Operand& values) {
  const DType type = view_of(name, selection.base).storage->dtype;
  const Operand target = selection.base;
  const DType sums = common_type(name, {&target, &values});
  if (kind_of(sums) > kind_of(type) && !(is_integer(sums) && is_integer(type))) {
    fail(Misuse::type, "{}: a result of type {} cannot be written in place to {}", name,
         name_of(sums), name_of(type));
  }
  // No atomics are narrower than 32 bits.
  const bool narrow = wide_type(type) != type;
  Selection wide = selection;
  if (narrow) wide.base = astype(selection.base, wide_type(type));
  const Array positions = locate(name, wide);
  scatter_into(name, Function::scatter_add, wide.base, positions,
               fitted(name, values, positions.shape(), type));
  if (narrow) selection.base.assign(wide.base);
}

}  // namespace weft::arrays
