#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "array/graph/geometry.hpp"

// Strided elements in memory that a caller describes.

namespace weft::arrays {

/// The run of elements that holds all those of a strided array, and their places in it.
struct Footprint {
  std::int64_t count = 0;
  Walk walk;
};

/// The footprint of `shape` with `strides`, which are empty for C order, around `data`. An error
/// about `operation` if no memory can be so.
Footprint footprint_of(std::string_view operation, const void* data, const Shape& shape,
                       Strides strides);

/// Calls `visit(first, bytes)` for each unbroken run of the bytes of the elements, in C order.
template <class Visit>
void for_each_block(Shape shape, const Walk& walk, std::size_t element_bytes, Visit visit) {
  Strides strides = walk.strides;
  Strides* const all[] = {&strides};
  collapse(shape, all);
  std::size_t block = element_bytes;
  if (!shape.empty() && strides.back() == 1) {
    block *= shape.back();
    shape.pop_back();
  }
  Shape index(shape.size());
  std::int64_t position = walk.offset;
  for (std::int64_t left = count_of(shape); left > 0; --left) {
    visit(position * static_cast<std::int64_t>(element_bytes), block);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      position += strides[axis];
      if (++index[axis] < shape[axis]) break;
      position -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
}

}  // namespace weft::arrays
