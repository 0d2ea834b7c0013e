#pragma once

#include "compiler/ir/op.hpp"

namespace weft::ir {

/// What an atomic operation makes of the old value and its operand; `Op::constant` if nothing.
constexpr Op arithmetic_of(Op op) {
  switch (op) {
    case Op::atomic_add: return Op::add;
    case Op::atomic_sub: return Op::subtract;
    case Op::atomic_max: return Op::max;
    case Op::atomic_min: return Op::min;
    case Op::atomic_and: return Op::bit_and;
    case Op::atomic_or: return Op::bit_or;
    case Op::atomic_xor: return Op::bit_xor;
    default: return Op::constant;
  }
}

}  // namespace weft::ir
