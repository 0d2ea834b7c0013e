#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "weft/ops.hpp"

// Rearranging and joining arrays. A negative axis counts from the last.

namespace weft {

// Views, which share their elements with `x`

/// New axes of length 1, at these places in the result.
Array expand_dims(const Array& x, const Axes& axes = 0);
/// Without `axes`, which must have length 1; by default without all that do.
Array squeeze(const Array& x, const Axes& axes = {});
/// The elements in reverse order along `axes`.
Array flip(const Array& x, const Axes& axes = {});
/// Each of `sources` moved to its place in `destinations`; the other axes keep their order.
Array moveaxis(const Array& x, const Axes& sources, const Axes& destinations);
/// Two axes exchanged.
Array swapaxes(const Array& x, int first, int second);
/// The array API standard's name for `transpose`.
inline Array permute_dims(const Array& x, const std::vector<int>& axes) {
  return transpose(x, axes);
}
/// The last two axes exchanged.
Array matrix_transpose(const Array& x);
/// The diagonal `offset` places above the main one, of two axes, as a new last axis.
Array diagonal(const Array& x, std::int64_t offset = 0, int rows = -2, int columns = -1);
/// One array for each position along `axis`.
std::vector<Array> unstack(const Array& x, int axis = 0);
/// The shape that all of `shapes` broadcast to.
Shape broadcast_shapes(const std::vector<Shape>& shapes);
/// Each of `arrays`, broadcast to their common shape.
std::vector<Array> broadcast_arrays(const std::vector<Array>& arrays);

// New arrays. Where an axis is optional, `std::nullopt` flattens the input first.

/// The arrays end to end along `axis`, in the type where they meet.
Array concatenate(const std::vector<Array>& arrays, std::optional<int> axis = 0);
/// The array API standard's name for `concatenate`.
inline Array concat(const std::vector<Array>& arrays, std::optional<int> axis = 0) {
  return concatenate(arrays, axis);
}
/// Arrays of one shape, along a new `axis`.
Array stack(const std::vector<Array>& arrays, int axis = 0);
/// The elements moved `shifts` places along `axes`, round the ends; by default in C order. One
/// shift serves any number of axes, and one axis any number of shifts.
Array roll(const Array& x, const std::vector<std::int64_t>& shifts, const Axes& axes = {});
/// The same, by one shift.
inline Array roll(const Array& x, std::int64_t shift, const Axes& axes = {}) {
  return roll(x, std::vector{shift}, axes);
}
/// `roll` by a list of shifts, which keeps `{2}` from being ambiguous.
inline Array roll(const Array& x, std::initializer_list<std::int64_t> shifts,
                  const Axes& axes = {}) {
  return roll(x, std::vector(shifts), axes);
}
/// Each element `count` times in a row along `axis`.
Array repeat(const Array& x, std::int64_t count, std::optional<int> axis = {});
/// The same, with a count for each position. It waits for their total.
Array repeat(const Array& x, const Array& counts, std::optional<int> axis = {});
/// All of `x`, `counts[i]` times along axis i. Both are padded with leading ones.
Array tile(const Array& x, const std::vector<std::int64_t>& counts);

}  // namespace weft
