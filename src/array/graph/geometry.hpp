#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/array.hpp"

namespace weft::arrays {

using Strides = std::vector<std::int64_t>;

/// Where each index of some shape lies: at `offset` plus the dot product with `strides`. An axis of
/// length 1 may have any stride.
struct Walk {
  std::int64_t offset = 0;
  Strides strides;

  bool operator==(const Walk&) const = default;
};

/// The lowest and the highest position of a walk.
struct Reach {
  std::int64_t first = 0;
  std::int64_t last = 0;

  std::int64_t count() const { return last - first + 1; }
};

/// The shape as Python writes it, such as "(3,)".
std::string text_of(std::span<const std::int64_t> shape);

/// The number of elements of a shape that is known to be valid.
std::int64_t count_of(std::span<const std::int64_t> shape);

/// The number of elements, or an error about `operation` if no array can have this shape.
std::int64_t checked_count(std::string_view operation, const Shape& shape);

/// `axis` as a number from 0, or an error about `operation`.
int checked_axis(std::string_view operation, int axis, const Shape& shape);

/// Whether `mask`, which has one bit for each axis, holds `axis`.
inline bool has_axis(std::uint64_t mask, std::size_t axis) { return (mask >> axis & 1) != 0; }

/// The strides of C order.
Strides dense_strides(const Shape& shape);

/// Whether `strides` are those of C order, wherever it matters.
bool is_dense(std::span<const std::int64_t> shape, std::span<const std::int64_t> strides);

/// Whether two indices might lie at the same position.
bool may_repeat(const Shape& shape, const Strides& strides);

/// The positions that `walk` meets in a shape that is not empty.
Reach reach_of(const Shape& shape, const Walk& walk);

/// Widens `shape` to meet `other`, and says whether the two can be broadcast together.
bool broadcast_with(Shape& shape, const Shape& other);

/// Whether `from` can be broadcast to exactly `to`.
bool broadcasts_to(const Shape& from, const Shape& to);

/// `walk`, which is over `from`, as a walk over `to`, with stride 0 on each axis of length 1.
Walk broadcast_walk(const Shape& from, const Walk& walk, const Shape& to);

/// Drops the axes of length 1, and joins neighbours that each of `strides` crosses evenly.
void collapse(Shape& shape, std::span<Strides* const> strides);

}  // namespace weft::arrays
