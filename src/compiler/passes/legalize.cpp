#include "compiler/passes/legalize.hpp"

#include <utility>

#include "compiler/ir/term.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

class Legalizer {
 public:
  Legalizer(Builder& builder, const LegalizeOptions& options)
      : builder_(builder), options_(options) {}

  Node* operator()(Node& node) const {
    if (node.op == Op::builtin_value && node.type->scalar == Scalar::u64) return long_id(node);
    if (node.operands.empty() || !node.operands[0]->type->is_scalar()) return &node;
    const Term first(builder_, node.operands[0]);
    const Scalar scalar = first.type().scalar;
    if (node.op == Op::convert) {
      return is_direct(scalar, node.type->scalar) ? &node : convert(first, node.type->scalar);
    }
    if (is_half(scalar)) return needs_f32(node.op, scalar) ? through_f32(node) : &node;
    if (node.op == Op::round && scalar == Scalar::f64) return round_by_floor(first);
    if (node.op == Op::remainder && is_signed(scalar)) {
      // OpSRem is undefined for negative operands.
      const Term divisor = first.with(node.operands[1]);
      return first - first / divisor * divisor;
    }
    const bool counts = node.op >= Op::count_one_bits && node.op <= Op::reverse_bits;
    return counts && scalar != Scalar::u32 ? on_bits(node.op, first) : &node;
  }

 private:
  Term u32(std::uint32_t value) const { return {builder_, builder_.u32(value)}; }
  Term bitcast(Term value, Scalar to) const {
    return value.with(builder_.bitcast(value, builder_.types().scalar(to)));
  }

  // With fast math, lavapipe's RoundEven gives an f64 back as it is.
  static Node* round_by_floor(Term x) {
    const Term half = x.real(0.5);
    const Term size = x.apply(Op::abs);
    const Term below = size.apply(Op::floor);
    const Term rest = size - below;
    const Term is_odd = (below * half).apply(Op::floor) < below * half;
    const Term whole =
        ((half < rest) | (rest.equals(half) & is_odd)).choose(below + x.real(1), below);
    return whole.equals(size).choose(x, (x < x.real(0)).choose(-whole, whole));
  }

  Node* long_id(const Node& node) const {
    const auto given = [&](BuiltinValue which, std::size_t axis) {
      Node* all = builder_.builtin_value(which, builder_.types().vector(Scalar::u32, 3));
      return Term(builder_, all).part(axis).as(Scalar::u64);
    };
    std::vector<Node*> parts;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const Term group = given(BuiltinValue::workgroup_id, axis);
      const Term first = group * group.integer(builder_.module.workgroup_size[axis]);
      parts.push_back(first + given(BuiltinValue::local_invocation_id, axis));
    }
    return builder_.construct(node.type, std::move(parts));
  }

  Node* on_bits(Op op, Term value) const {
    const Scalar scalar = value.type().scalar;
    const std::uint32_t bits = bit_width(scalar);
    const Term word = value.as(integer_of(bits, false));
    const Term low = word.as(Scalar::u32).apply(op);
    if (bits <= 32) {
      if (op == Op::count_one_bits || bits == 32) return low.as(scalar);
      return (op == Op::reverse_bits ? low >> u32(32 - bits) : low - u32(32 - bits)).as(scalar);
    }
    const Term high = (word >> u32(32)).as(Scalar::u32).apply(op);
    if (op == Op::count_one_bits) return (low + high).as(scalar);
    if (op == Op::reverse_bits) return low.as(scalar) << u32(32) | high.as(scalar);
    return high.equals(u32(32)).choose(high + low, high).as(scalar);
  }

  static bool needs_f32(Op op, Scalar scalar) {
    if (op == Op::select) return false;
    if (family_of(op) == Family::subgroup) {
      return scalar == Scalar::bf16 && op <= Op::subgroup_inclusive_mul;
    }
    if (family_of(op) != Family::componentwise) return false;
    const bool is_exact = op <= Op::max && op != Op::divide && op != Op::remainder;
    return scalar == Scalar::bf16 || !(is_exact || op == Op::fma);
  }

  Node* through_f32(const Node& node) const {
    std::vector<Node*> operands = node.operands;
    for (Node*& operand : operands) {
      if (is_half(operand->type->scalar)) operand = widen({builder_, operand});
    }
    // Two widenings of one value would hide that it is compared with itself.
    if (operands.size() == 2 && node.operands[0] == node.operands[1]) operands[1] = operands[0];
    const Term wide(builder_, builder_.op(node.op, std::move(operands)));
    return is_half(node.type->scalar) ? narrow(wide, node.type->scalar) : wide;
  }

  Term widen(Term half) const {
    if (half.type().scalar == Scalar::f16) return half.as(Scalar::f32);
    return bitcast(bitcast(half, Scalar::u16).as(Scalar::u32) << u32(16), Scalar::f32);
  }

  // NVIDIA's driver drops a narrowing whose result is widened again, so the rounding is done in
  // f32: adding a number 2^13 times as large leaves just the places that an f16 has.
  Term round_to_f16(Term single) const {
    const Term bits = bitcast(single, Scalar::u32);
    const Term exponent = (bits & u32(0x7f800000)).max(u32(113 << 23)).min(u32(142 << 23));
    const Term large = bitcast(exponent + u32(13 << 23), Scalar::f32);
    const Term size = (single.apply(Op::abs) + large) - large;
    const Term kept = (size.real(65504) < size).choose(u32(0x7f800000), bitcast(size, Scalar::u32));
    return bitcast(kept | (bits & u32(0x80000000)), Scalar::f32);
  }

  Term narrow(Term single, Scalar to) const {
    if (to == Scalar::f16)
      return (options_.trusts_narrowing ? single : round_to_f16(single)).as(to);
    const Term bits = bitcast(single, Scalar::u32);
    const Term rounded = (bits + u32(0x7fff) + (bits >> u32(16) & u32(1))) >> u32(16);
    const Term is_nan = u32(0x7f800000) < (bits & u32(0x7fffffff));
    return bitcast(is_nan.choose(u32(0x7fff), rounded).as(Scalar::u16), to);
  }

  // Rounds toward zero and sets the last bit if that was inexact, so that rounding the result again
  // to a 16-bit float cannot mistake it for a tie.
  Term to_odd_f32(Term value) const {
    const Scalar from = value.type().scalar;
    if (from == Scalar::f64) {
      const Term nearest = value.as(Scalar::f32);
      const Term back = nearest.as(from);
      const Term is_beyond = value.apply(Op::abs) < back.apply(Op::abs);
      const Term truncated = bitcast(nearest, Scalar::u32) - is_beyond.as(Scalar::u32);
      return bitcast(truncated | back.apply(Op::not_equal, value).as(Scalar::u32), Scalar::f32);
    }
    const std::uint32_t bits = bit_width(from);
    const Term size = value.apply(Op::abs).as(integer_of(bits, false));
    const Term zeros = size.with(on_bits(Op::count_leading_zeros, size)).as(Scalar::u32);
    const Term dropped = u32(bits - 24) - zeros.min(u32(bits - 24));
    const Term kept = size >> dropped << dropped;
    const Term sticky = kept.apply(Op::not_equal, size).as(size.type().scalar) << dropped;
    const Term real = (kept | sticky).as(Scalar::f32);
    return is_signed(from) ? (value < value.integer(0)).choose(-real, real) : real;
  }

  static bool is_direct(Scalar from, Scalar to) {
    if (from == Scalar::bf16 || to == Scalar::bf16) return false;
    return to != Scalar::f16 && (from != Scalar::f16 || to == Scalar::f32);
  }

  Node* convert(Term value, Scalar to) const {
    if (is_half(value.type().scalar)) value = widen(value);
    if (!is_half(to)) return value.as(to);
    const Scalar from = value.type().scalar;
    // Any integer that an f32 does not hold is too large for an f16 anyway.
    const bool may_round_twice =
        from == Scalar::f64 || (to == Scalar::bf16 && is_integer(from) && bit_width(from) > 16);
    return narrow(may_round_twice ? to_odd_f32(value) : value.as(Scalar::f32), to);
  }

  Builder& builder_;
  const LegalizeOptions& options_;
};

}  // namespace

void legalize(Module& module, const LegalizeOptions& options) {
  rewrite(module, [&](Builder& builder, Node& node) { return Legalizer(builder, options)(node); });
}

}  // namespace weft::passes
