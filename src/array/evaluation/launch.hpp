#pragma once

#include "array/evaluation/fusion.hpp"

// Both functions queue work on `device`, where every leaf's buffer and `buffer` must be. `buffer`
// is, or is to become, that of `output`.

namespace weft::arrays {

/// Stores the values of `program` along `walk`. A leaf in the memory of `output` must be the same
/// storage along the same walk.
void launch_map(const Device& device, const Program& program, const Storage& output,
                const RawBuffer& buffer, const Walk& walk);

/// Reduces the values of `program` as the operation of `output` says, in one or two dispatches.
void launch_reduction(const Device& device, const Program& program, const Storage& output,
                      const RawBuffer& buffer);

}  // namespace weft::arrays
