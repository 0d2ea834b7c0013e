#pragma once

#include <vector>

#include "compiler/emit/llvm/gang.hpp"

// A subgroup is a gang. Each function works over the lanes of `mask`, which is not empty.

namespace weft::simd {

/// Combines the lanes by a component-wise `op`.
Value reduce_lanes(Gang& gang, ir::Op op, const Value& value, const Value& mask);

/// Combines, for each lane, the lanes before it, and with `inclusive` itself.
Value scan_lanes(Gang& gang, ir::Op op, const Value& value, const Value& mask, bool inclusive);

/// The scalars of the result of an operation of `Family::subgroup`.
std::vector<Value> subgroup_operation(Gang& gang, ir::Op op, const std::vector<Value>& in,
                                      const Value& mask);

}  // namespace weft::simd
