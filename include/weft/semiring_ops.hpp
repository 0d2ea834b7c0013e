#pragma once

#include <optional>

#include "weft/array.hpp"
#include "weft/ops.hpp"
#include "weft/scan.hpp"
#include "weft/semiring.hpp"

// Element-wise functions, reductions and scans in a semiring. weft/semiring.hpp has the rule for
// their types, and weft/segments.hpp and weft/sparse.hpp have more.

namespace weft {

/// The semiring's sum of `a` and `b`, element by element. It fuses as `a + b` does.
Array semiring_plus(const Operand& a, const Operand& b, const Semiring& semiring);
/// The semiring's product of `a` and `b`, element by element. It fuses too.
Array semiring_times(const Operand& a, const Operand& b, const Semiring& semiring);

/// The semiring's sum along axes; its zero of nothing.
Array semiring_reduce(const Array& x, const Semiring& semiring, const ReduceOptions& options = {});
/// In the tropical or the max-plus semiring, the index as i64 of the first element that is the sum
/// along `axis`, or among all elements in C order; -1 of nothing. A NaN wins.
Array semiring_winner(const Array& x, const Semiring& semiring, std::optional<int> axis = {});

/// The semiring's running sums.
Array semiring_scan(const Array& x, const Semiring& semiring, const ScanOptions& options = {});

}  // namespace weft
