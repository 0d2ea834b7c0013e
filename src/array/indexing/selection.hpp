#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "weft/indexing.hpp"

// Elements that arrays of indices pick out. Errors are about the operation `name`.

namespace weft::arrays {

/// The indices along one axis, as i64 from 0 up to its length.
struct Pick {
  std::size_t axis = 0;
  Array indices;
};

/// The picks are broadcast together, and their shape stands among the axes that are not picked.
struct Selection {
  Array base;
  std::vector<Pick> picks;  ///< In the order of their axes.
  std::size_t place = 0;    ///< The number of other axes that come before that shape.
  bool distinct = false;    ///< Whether it is known that no element is picked twice.
};

/// The index along `axis` of `shape`, with length 1 along the others; only for use as an operand.
Array indices_along(const Shape& shape, std::size_t axis);

/// `indices` for `axis` of `shape`, brought into range as `mode` says.
Array checked_indices(std::string_view name, const Array& indices, const Shape& shape,
                      std::size_t axis, IndexMode mode = IndexMode::raise);

/// The lazy elements.
Array read(std::string_view name, const Selection& selection);
/// Writes them; of the values for one element, the last stays.
void write(std::string_view name, const Selection& selection, const Operand& values);
/// Adds to them, as often as they are picked.
void accumulate(std::string_view name, const Selection& selection, const Operand& values);

}  // namespace weft::arrays
