#pragma once

#include <cstdint>
#include <string_view>

#include "weft/array.hpp"

// Checks of the integer arrays that describe segments and sparse matrices. An array on the host is
// read there; for any other, the check waits for its device. Errors quote the first wrong element.

namespace weft::arrays {

/// The last of `offsets`, or an error unless they are a list of integers that starts at 0 or more
/// and never falls.
std::int64_t checked_offsets(const Array& offsets);

/// An error about `operation` unless `indices` is a list of integers from 0 up to `columns`.
void check_indices(std::string_view operation, const Array& indices, std::int64_t columns);

}  // namespace weft::arrays
