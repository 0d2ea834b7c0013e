#pragma once

#include "compiler/ir/op.hpp"

namespace weft::ir {

/// Whether `op` is a subgroup's reduction or scan of numbers.
constexpr bool is_subgroup_arithmetic(Op op) {
  return op >= Op::subgroup_add && op <= Op::subgroup_inclusive_mul;
}
constexpr bool is_exclusive_scan(Op op) {
  return op == Op::subgroup_exclusive_add || op == Op::subgroup_exclusive_mul;
}
constexpr bool is_inclusive_scan(Op op) {
  return op == Op::subgroup_inclusive_add || op == Op::subgroup_inclusive_mul;
}

/// The operation with which a subgroup's reduction, scan or vote combines two values.
constexpr Op combining_step(Op op) {
  switch (op) {
    case Op::subgroup_mul:
    case Op::subgroup_exclusive_mul:
    case Op::subgroup_inclusive_mul: return Op::multiply;
    case Op::subgroup_min: return Op::min;
    case Op::subgroup_max: return Op::max;
    case Op::subgroup_all:
    case Op::subgroup_and: return Op::bit_and;
    case Op::subgroup_any:
    case Op::subgroup_or: return Op::bit_or;
    case Op::subgroup_xor: return Op::bit_xor;
    default: return Op::add;
  }
}

}  // namespace weft::ir
