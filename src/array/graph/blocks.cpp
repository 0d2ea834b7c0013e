#include "array/graph/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.hpp"

namespace weft::arrays {
namespace {

void check_strides(std::string_view operation, const Shape& shape, const Strides& strides) {
  double distance = 0;
  for (std::size_t axis = 0; axis < std::min(shape.size(), strides.size()); ++axis) {
    distance += std::abs(static_cast<double>(strides[axis])) * static_cast<double>(shape[axis]);
  }
  if (strides.size() != shape.size() || distance > 0x1p59) {
    fail(ErrorCode::invalid_argument, "{}: strides {} do not fit shape {}", operation,
         text_of(strides), text_of(shape));
  }
}

}  // namespace

Footprint footprint_of(std::string_view operation, const void* data, const Shape& shape,
                       Strides strides) {
  const std::int64_t count = checked_count(operation, shape);
  if (!strides.empty()) check_strides(operation, shape, strides);
  if (count == 0) return {.walk = {0, dense_strides(shape)}};
  if (data == nullptr) {
    fail(ErrorCode::invalid_argument, "{}: the data of shape {} is null", operation,
         text_of(shape));
  }
  Walk walk{0, strides.empty() ? dense_strides(shape) : std::move(strides)};
  const Reach reach = reach_of(shape, walk);
  walk.offset = -reach.first;
  return {reach.count(), std::move(walk)};
}

}  // namespace weft::arrays
