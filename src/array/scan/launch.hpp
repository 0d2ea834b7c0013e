#pragma once

#include "array/scan/monoid.hpp"

// These queue work on `device`, for an `input` that is not empty. The caller holds `lock_graph`.

namespace weft::arrays {

/// Scans `input` along the middle axis of `split`, with the fold of nothing first if `initial`.
void launch_scan(const Device& device, const Monoid& monoid, const Placed& input, AxisSplit split,
                 bool initial, const RawBuffer& output);

/// Folds `input` along the middle axis of `split`, in any order.
void launch_fold(const Device& device, const Monoid& monoid, const Placed& input, AxisSplit split,
                 const RawBuffer& output);

}  // namespace weft::arrays
