#pragma once

#include "cli/conform/suite.hpp"
#include "cli/conform/values.hpp"
#include "weft/ops.hpp"

// What the array cases share.

namespace weft::conformance {

/// An array of `values` that is evaluated on `device`.
inline Array array_on(const Device& device, const Values& values) {
  const Shape flat{static_cast<std::int64_t>(values.size())};
  return Array(values.bytes, values.type, values.shape.empty() ? flat : values.shape).pin(device);
}

/// The elements of `array`, as one list.
inline Values values_of(const Array& array) {
  Values values{array.dtype(), {array.size()}, std::vector<std::byte>(array.size_bytes())};
  array.read_bytes(values.bytes);
  return values;
}

/// Adds the cases on element-wise functions.
void add_map_cases(std::vector<Case>& cases);
/// Adds the cases on reductions.
void add_reduction_cases(std::vector<Case>& cases);
/// Adds the cases on scans, sorts and segments.
void add_scan_cases(std::vector<Case>& cases);

}  // namespace weft::conformance
