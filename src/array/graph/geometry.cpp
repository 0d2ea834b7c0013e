#include "array/graph/geometry.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "base/misuse.hpp"

namespace weft::arrays {

std::string text_of(std::span<const std::int64_t> shape) {
  std::string text = "(";
  for (const std::int64_t length : shape) {
    text += formatted("{}{}", text.size() > 1 ? ", " : "", length);
  }
  return text + (shape.size() == 1 ? ",)" : ")");
}

std::int64_t count_of(std::span<const std::int64_t> shape) {
  std::int64_t count = 1;
  for (const std::int64_t length : shape) count *= length;
  return count;
}

std::int64_t checked_count(std::string_view operation, const Shape& shape) {
  // Leaves room for the bytes of the widest type, and for sums of positions.
  constexpr std::int64_t most_elements = std::int64_t{1} << 59;
  if (shape.size() > max_dimensions) {
    fail(ErrorCode::limit_exceeded, "{}: {} axes exceed the limit of {}", operation, shape.size(),
         max_dimensions);
  }
  std::int64_t product = 1;
  for (const std::int64_t length : shape) {
    if (length < 0) {
      fail(ErrorCode::invalid_argument, "{}: shape {} has a negative length", operation,
           text_of(shape));
    }
    if (length > most_elements / product) {
      fail(ErrorCode::limit_exceeded, "{}: shape {} exceeds the limit of 2^59 elements", operation,
           text_of(shape));
    }
    product *= std::max<std::int64_t>(length, 1);
  }
  return count_of(shape);
}

int checked_axis(std::string_view operation, int axis, const Shape& shape) {
  const auto rank = static_cast<int>(shape.size());
  if (axis < -rank || axis >= rank) {
    fail(Misuse::axis, "{}: axis {} is out of range for shape {}", operation, axis, text_of(shape));
  }
  return axis < 0 ? axis + rank : axis;
}

Strides dense_strides(const Shape& shape) {
  Strides strides(shape.size());
  std::int64_t stride = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
  }
  return strides;
}

bool is_dense(std::span<const std::int64_t> shape, std::span<const std::int64_t> strides) {
  if (count_of(shape) == 0) return true;
  std::int64_t expected = 1;
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    if (shape[axis] != 1 && strides[axis] != expected) return false;
    expected *= shape[axis];
  }
  return true;
}

bool may_repeat(const Shape& shape, const Strides& strides) {
  if (is_dense(shape, strides)) return false;
  std::vector<std::pair<std::int64_t, std::int64_t>> axes;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1) axes.emplace_back(std::abs(strides[axis]), shape[axis]);
  }
  std::sort(axes.begin(), axes.end());
  std::int64_t covered = 0;
  for (const auto& [stride, length] : axes) {
    if (stride <= covered) return true;
    covered += stride * (length - 1);
  }
  return false;
}

Reach reach_of(const Shape& shape, const Walk& walk) {
  Reach reach{walk.offset, walk.offset};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    const std::int64_t distance = walk.strides[axis] * (shape[axis] - 1);
    (distance < 0 ? reach.first : reach.last) += distance;
  }
  return reach;
}

bool broadcast_with(Shape& shape, const Shape& other) {
  if (other.size() > shape.size()) shape.insert(shape.begin(), other.size() - shape.size(), 1);
  const std::size_t skipped = shape.size() - other.size();
  for (std::size_t axis = 0; axis < other.size(); ++axis) {
    std::int64_t& length = shape[skipped + axis];
    if (length == 1) length = other[axis];
    if (other[axis] != 1 && other[axis] != length) return false;
  }
  return true;
}

bool broadcasts_to(const Shape& from, const Shape& to) {
  Shape both = to;
  return broadcast_with(both, from) && both == to;
}

Walk broadcast_walk(const Shape& from, const Walk& walk, const Shape& to) {
  Walk result{walk.offset, Strides(to.size())};
  for (std::size_t back = 1; back <= std::min(from.size(), to.size()); ++back) {
    const std::size_t axis = from.size() - back;
    if (from[axis] != 1) result.strides[to.size() - back] = walk.strides[axis];
  }
  return result;
}

void collapse(Shape& shape, std::span<Strides* const> strides) {
  std::size_t kept = 0;
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) continue;
    const bool joins = kept > 0 && std::all_of(strides.begin(), strides.end(), [&](Strides* each) {
                         return (*each)[kept - 1] == (*each)[axis] * shape[axis];
                       });
    if (!joins) ++kept;
    shape[kept - 1] = joins ? shape[kept - 1] * shape[axis] : shape[axis];
    for (Strides* each : strides) (*each)[kept - 1] = (*each)[axis];
  }
  shape.resize(kept);
  for (Strides* each : strides) each->resize(kept);
}

}  // namespace weft::arrays
