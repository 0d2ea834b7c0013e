#pragma once

#include "array/scan/sequence.hpp"

namespace weft::arrays {

/// Queues a radix argsort of `rows`, whose axis is the last. The caller holds `lock_graph`.
void launch_radix_argsort(const Device& device, const Placed& rows, AxisSplit split,
                          bool descending, const RawBuffer& output);

}  // namespace weft::arrays
