#pragma once

#include "array/scan/sequence.hpp"
#include "array/sort/launch.hpp"

// On the CPU, the vectorised quicksort of the Highway library.

namespace weft::arrays {

/// Whether that library is allowed and installed, and is the quicker way to sort `rows`.
bool suits_highway(const AdapterInfo& device, const Placed& rows, AxisSplit split, SortPlan plan);

/// Sorts `rows`, for which the above holds, with the same result as Weft's own kernels give.
void sort_with_highway(const Device& device, const Placed& rows, AxisSplit split, SortPlan plan,
                       const RawBuffer& output);

}  // namespace weft::arrays
