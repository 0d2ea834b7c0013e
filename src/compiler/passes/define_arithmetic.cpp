#include "compiler/ir/term.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// Dividing by 1 instead gives WGSL's results: the dividend, and a remainder of 0.
Term safe_divisor(Term dividend, Term divisor) {
  const Scalar scalar = divisor.type().scalar;
  const Node* node = divisor;
  Term undefined = divisor.equals(divisor.integer(0));
  const bool may_be_minus_one =
      !node->is_constant() || node->type->is_vector() || decode_integer(scalar, node->bits()) == -1;
  if (is_signed(scalar) && may_be_minus_one) {
    const auto lowest = static_cast<std::int64_t>(Bits{1} << (bit_width(scalar) - 1));
    undefined = undefined |
                (dividend.equals(dividend.integer(lowest)) & divisor.equals(divisor.integer(-1)));
  }
  return undefined.choose(divisor.integer(1), divisor);
}

Term in_range_of(Scalar integer, Term value) {
  const CommonRange range = common_range(value.type().scalar, integer);
  const Term clamped = value.max(value.real(range.low)).min(value.real(range.high));
  // max has turned a NaN into the low end, which is already 0 for an unsigned type.
  return is_signed(integer) ? value.equals(value).choose(clamped, value.real(0)) : clamped;
}

// A target reaches bf16 through f64. Where that step would round, the bits that it loses are first
// gathered into the lowest one that it keeps, so that only the second step rounds.
Term exact_in_f64(Term value) {
  const Term lost = value.integer(0x7ff);
  const Term gathered = (((value & lost) + lost) | value) & ~lost;
  const Term magnitude = value.apply(Op::abs).as(Scalar::u64);
  return (magnitude < magnitude.integer(std::int64_t{1} << 53)).choose(value, gathered);
}

bool is_long_integer(Scalar scalar) { return scalar == Scalar::i64 || scalar == Scalar::u64; }

}  // namespace

void define_arithmetic(Module& module) {
  rewrite(module, [](Builder& builder, Node& node) {
    const Scalar scalar = node.type->scalar;
    const auto operand = [&](std::size_t i) { return Term(builder, node.operands[i]); };
    if (node.op == Op::convert && scalar == Scalar::bf16 &&
        is_long_integer(operand(0).type().scalar)) {
      node.operands[0] = exact_in_f64(operand(0));
    }
    if (!is_integer(scalar)) return &node;
    if (node.op == Op::divide || node.op == Op::remainder) {
      node.operands[1] = safe_divisor(operand(0), operand(1));
    } else if (node.op == Op::shift_left || node.op == Op::shift_right) {
      node.operands[1] = operand(1) & operand(1).integer(bit_width(scalar) - 1);
    } else if (node.op == Op::convert && is_float(node.operands[0]->type->scalar)) {
      node.operands[0] = in_range_of(scalar, operand(0));
    }
    return &node;
  });
}

}  // namespace weft::passes
