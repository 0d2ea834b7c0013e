#pragma once

#include <optional>

#include "weft/array.hpp"

// Running folds along an axis. Each gives the same bits on each run on one device.

namespace weft {

/// What to scan: `cumulative_sum(a, {.axis = 0})`.
struct ScanOptions {
  std::optional<int> axis{};     ///< May be left out if there is at most one.
  std::optional<DType> dtype{};  ///< Of the terms and the result, if not the usual one.
  bool include_initial = false;  ///< Whether the fold of nothing comes first, as one more element.
};

/// The running sums. Booleans and integers are summed in 64 bits.
Array cumulative_sum(const Array& x, const ScanOptions& options = {});
/// The running products. Booleans and integers are multiplied in 64 bits.
Array cumulative_prod(const Array& x, const ScanOptions& options = {});
/// The least element so far, which is NaN from the first NaN on.
Array cumulative_min(const Array& x, const ScanOptions& options = {});
/// The greatest element so far, which is NaN from the first NaN on.
Array cumulative_max(const Array& x, const ScanOptions& options = {});

/// `cumulative_sum`, but over all elements in C order if no axis is given.
Array cumsum(const Array& x, const ScanOptions& options = {});
/// `cumulative_prod`, but over all elements in C order if no axis is given.
Array cumprod(const Array& x, const ScanOptions& options = {});

}  // namespace weft
