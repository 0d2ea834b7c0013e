#pragma once

#include "array/scan/monoid.hpp"

// These queue one dispatch on `device`. `offsets` is dense, has been checked, and has at least two
// elements. No input is empty. The caller holds `lock_graph`.

namespace weft::arrays {

/// Folds the segments of `axis` of `input`.
void launch_segments(const Device& device, const Monoid& monoid, const Placed& input, int axis,
                     const Placed& offsets, const RawBuffer& output);

/// Multiplies `x` by a sparse matrix, in the semiring that `monoid` was made of. `weights` and
/// `columns` are dense and aligned.
void launch_sparse_product(const Device& device, const Monoid& monoid, const Placed& weights,
                           const Placed& columns, const Placed& offsets, const Placed& x,
                           const RawBuffer& output);

}  // namespace weft::arrays
