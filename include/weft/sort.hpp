#pragma once

#include <cstdint>
#include <optional>

#include "weft/array.hpp"

// NumPy's order: NaN is greater than all else, and the two zeros are equal, as are all NaNs.
// Complex numbers go by their real parts, and then by their imaginary ones.

namespace weft {

/// How to sort: `sort(a, {.axis = 0, .descending = true})`.
struct SortOptions {
  std::optional<int> axis = -1;  ///< Nothing for all elements in C order, as one axis.
  bool descending = false;       ///< Equal elements keep their order either way.
};

/// The elements in order along an axis. The sort is stable.
Array sort(const Array& x, const SortOptions& options = {});
/// For each element of `sort(x, options)`, its index along the axis in `x`, as i64.
Array argsort(const Array& x, const SortOptions& options = {});

/// Where a value goes among those that are equal to it.
enum class Side : std::uint8_t { left, right };

/// For each of `values`, the index as i64 at which it would keep `sorted` in order. That has one
/// axis, is not complex, and is taken to be ascending.
Array searchsorted(const Array& sorted, const Operand& values, Side side = Side::left);

}  // namespace weft
