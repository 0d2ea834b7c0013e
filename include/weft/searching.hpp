#pragma once

#include <vector>

#include "weft/ops.hpp"

// Finding elements. Every index and count is i64. A function whose result has a length that
// depends on the values waits for them.

namespace weft {

/// The index of the first least element, or of the first NaN; an error of nothing. Over several
/// axes it counts in their C order.
Array argmin(const Array& x, const ReduceOptions& options = {});
/// The same for the greatest element.
Array argmax(const Array& x, const ReduceOptions& options = {});
/// The number of elements that are not zero.
Array count_nonzero(const Array& x, const ReduceOptions& options = {});
/// For each axis, the indices of the elements that are not zero, in C order.
std::vector<Array> nonzero(const Array& x);
/// Their positions in C order.
Array flatnonzero(const Array& x);

/// Whether each element of `x` is among those of `set`.
Array isin(const Array& x, const Array& set);

/// The distinct elements of an array. All but `values` are lazy, and cost nothing unless used.
struct Unique {
  Array values;           ///< In rising order.
  Array indices;          ///< The first position of each, in C order.
  Array inverse_indices;  ///< For each element of the array, its index in `values`.
  Array counts;           ///< How often each occurs.
};

/// The distinct elements. Each NaN is one by itself, unless `equal_nan` is set.
Unique unique_all(const Array& x, bool equal_nan = false);
/// The array API standard's names for parts of that.
inline Unique unique_counts(const Array& x) { return unique_all(x); }
inline Unique unique_inverse(const Array& x) { return unique_all(x); }
/// Only the `values` of that.
Array unique_values(const Array& x, bool equal_nan = false);

}  // namespace weft
