#include <algorithm>
#include <array>
#include <bit>

#include "compiler/emit/llvm/gang.hpp"
#include "compiler/ir/scalar_ops.hpp"

// How patterns pass through operations. Where one holds only for most gangs, such as through a
// clamp or a division, it gets a scalar condition, which an access tests before it relies on it.
// Where that condition is false a base may be anything, so no operation on one may trap.

namespace weft::simd {
namespace {

using ir::Bits;
using ir::Op;
using ir::Scalar;

constexpr std::uint64_t longest_stride = 1 << 16;

bool has_pattern(const Value& value) { return static_cast<bool>(value.pattern.base); }

Op mirrored(Op op) {
  switch (op) {
    case Op::less: return Op::greater;
    case Op::less_equal: return Op::greater_equal;
    case Op::greater: return Op::less;
    case Op::greater_equal: return Op::less_equal;
    default: return op;
  }
}

bool can_swap(Op op) {
  return op == Op::multiply || op == Op::bit_and || op == Op::min || op == Op::max ||
         is_comparison(op);
}

// The rules for a value that rises across the lanes, and one that does not.
class Rising {
 public:
  Rising(Gang& gang, const Value& value)
      : code_(gang.code),
        scalar_(value.scalar),
        base_(value.pattern.base),
        stride_(value.pattern.stride),
        span_(stride_ * (gang.width - 1)),
        zeros_(value.pattern.zeros) {}

  // The condition that the lanes do not pass the type's greatest value.
  Operand unwrapped() {
    if (within_block(zeros_)) return {};
    const Bits greatest = ~Bits{0} >> (64 - bit_width(scalar_) + (is_signed(scalar_) ? 1 : 0));
    return on(Op::less_equal, base_, literal(base_.form, greatest - span_));
  }

  Pattern with(Op op, const Value& other) {
    const Operand& flat = other.pattern.base;
    switch (op) {
      case Op::multiply: return times(other);
      case Op::shift_left:
        if (!other.constant || *other.constant > 16) return {};
        return times(Gang::constant(scalar_, Bits{1} << *other.constant));
      case Op::divide:
      case Op::remainder: return divided(op, other);
      case Op::shift_right: return shifted(other);
      case Op::bit_and: return masked(other);
      case Op::min:
        return {base_, stride_, code_.both(unwrapped(), on(Op::less_equal, last(), flat))};
      case Op::max:
        return {base_, stride_, code_.both(unwrapped(), on(Op::less_equal, flat, base_))};
      default: return is_comparison(op) ? compared(op, other) : Pattern{};
    }
  }

 private:
  Operand on(Op op, const Operand& a, const Operand& b) {
    return compute(code_, op, scalar_, std::array{a, b});
  }
  Operand last() { return code_.binary("add", base_, span_); }
  // Whether the lanes lie between two neighbouring multiples of 2^`zeros`.
  bool within_block(int zeros) const { return span_ >> std::min(zeros, zeros_) == 0; }

  // A factor that is not known is often a stride of 1.
  Pattern times(const Value& factor) {
    const Operand& flat = factor.pattern.base;
    if (!factor.constant) return {base_, stride_, code_.compare("icmp eq", flat, 1)};
    if (*factor.constant > longest_stride) return {};
    return {on(Op::multiply, base_, flat), stride_ * *factor.constant};
  }

  Pattern divided(Op op, const Value& by) {
    Operand divisor = by.pattern.base;
    Operand holds = is_signed(scalar_) ? code_.compare("icmp sge", base_, 0) : Operand{};
    if (by.constant && !by.is(0) && stride_ % *by.constant == 0) {
      return {on(op, base_, divisor), op == Op::divide ? stride_ / *by.constant : 0,
              code_.both(holds, unwrapped())};
    }
    if (by.constant && *by.constant <= span_) return {};
    if (is_signed(scalar_) || !by.is_exact()) {
      const Operand positive = on(Op::greater, divisor, literal(divisor.form, 0));
      holds = code_.both(holds, positive);
      divisor = code_.select(positive, divisor, literal(divisor.form, 1));
    }
    const Operand rest = on(Op::remainder, base_, divisor);
    if (!within_block(by.pattern.zeros)) {
      const Operand room = code_.compare("icmp ugt", code_.binary("sub", divisor, rest), span_);
      holds = code_.both(holds, code_.both(unwrapped(), room));
    }
    return op == Op::divide ? Pattern{on(op, base_, divisor), 0, holds}
                            : Pattern{rest, stride_, holds};
  }

  Pattern shifted(const Value& by) {
    const Operand count = code_.binary("and", by.pattern.base, bit_width(scalar_) - 1);
    const Operand first = on(Op::shift_right, base_, count);
    if (by.constant) {
      const int places = static_cast<int>(*by.constant % bit_width(scalar_));
      if (places <= std::countr_zero(stride_)) return {first, stride_ >> places, unwrapped()};
      if (within_block(places)) return {first};
      if (span_ >> places != 0) return {};
    }
    const Operand same = on(Op::equal, first, on(Op::shift_right, last(), count));
    return {first, 0, code_.both(unwrapped(), same)};
  }

  // A mask of the low bits keeps the pattern, unless the lanes pass a multiple of its size.
  Pattern masked(const Value& by) {
    const Operand& mask = by.pattern.base;
    const Operand first = on(Op::bit_and, base_, mask);
    Operand holds;
    if (by.constant) {
      const Bits bits = *by.constant;
      if (within_block(std::countr_zero(bits))) return {first};
      if (within_block(std::countr_one(bits))) return {first, stride_};
      if ((bits & (bits + 1)) != 0 || bits < span_) return {};
    } else {
      const Operand gaps = code_.binary("and", mask, code_.binary("add", mask, 1));
      holds = code_.compare("icmp eq", gaps, 0);
    }
    const Operand room = code_.compare("icmp uge", code_.binary("sub", mask, first), span_);
    return {first, stride_, code_.both(holds, room)};
  }

  Pattern compared(Op op, const Value& other) {
    const Operand& flat = other.pattern.base;
    const auto always = [](bool value) { return literal({Element::i1}, value ? 1 : 0); };
    if (op == Op::equal || op == Op::not_equal) {
      const Operand apart = code_.compare("icmp ugt", code_.binary("sub", flat, base_), span_);
      return {always(op == Op::not_equal), 0, apart};
    }
    const bool splits_below = op == Op::less || op == Op::greater_equal;
    if (splits_below && within_block(other.pattern.zeros)) return {on(op, base_, flat)};
    if (splits_below && scalar_ == Scalar::u32) {
      // A bounds check, which nearly always passes.
      const Operand end = code_.binary("add", code_.cast("zext", base_, Element::i64), span_);
      return {always(op == Op::less), 0,
              code_.compare("icmp ult", end, code_.cast("zext", flat, Element::i64))};
    }
    const Operand first = on(op, base_, flat);
    const Operand agree = code_.compare("icmp eq", first, on(op, last(), flat));
    return {first, 0, code_.both(unwrapped(), agree)};
  }

  Code& code_;
  Scalar scalar_;
  Operand base_;
  std::uint64_t stride_;
  std::uint64_t span_;
  int zeros_;
};

Pattern flat_pattern(Code& code, Op op, const std::vector<Value>& in) {
  std::vector<Operand> bases;
  bases.reserve(in.size());
  for (const Value& value : in) bases.push_back(value.pattern.base);
  Operand holds;
  if (op == Op::bit_and && in[0].scalar == Scalar::boolean) {
    const Operand both = code.both(bases[0], bases[1]);
    return {both ? both : literal({Element::i1}, 1)};
  }
  if (op == Op::shift_left || op == Op::shift_right) {
    bases[1] = code.binary("and", bases[1], bit_width(in[0].scalar) - 1);
  } else if (op == Op::divide || op == Op::remainder) {
    holds = code.compare(is_signed(in[0].scalar) ? "icmp sgt" : "icmp ugt", bases[1], 0);
    bases[1] = code.select(holds, bases[1], literal(bases[1].form, 1));
  }
  return {compute(code, op, in[0].scalar, bases), 0, holds};
}

// Of two values with different strides, the one that rises faster is expected.
Pattern selected_pattern(Code& code, const Value& no, const Value& yes, const Pattern& condition) {
  const auto only = [&](const Value& value, const Operand& chosen) {
    const Pattern& pattern = value.pattern;
    return Pattern{pattern.base, pattern.stride,
                   code.both(condition.holds, code.both(chosen, pattern.holds))};
  };
  if (yes.pattern.stride > no.pattern.stride) return only(yes, condition.base);
  if (yes.pattern.stride < no.pattern.stride) {
    return only(no, code.binary("xor", condition.base, 1));
  }
  if (!has_pattern(yes) || !has_pattern(no)) return {};
  return {code.select(condition.base, yes.pattern.base, no.pattern.base), yes.pattern.stride,
          code.both(condition.holds, code.both(yes.pattern.holds, no.pattern.holds))};
}

// The pattern, if those of the operands hold.
Pattern own_pattern(Gang& gang, Op op, const std::vector<Value>& in) {
  const std::uint64_t a = in[0].pattern.stride, b = in.size() > 1 ? in[1].pattern.stride : 0;
  if (a == 0 && b == 0) return flat_pattern(gang.code, op, in);
  if (op == Op::add || (op == Op::subtract && a >= b)) {
    return {gang.code.binary(op == Op::add ? "add" : "sub", in[0].pattern.base, in[1].pattern.base),
            op == Op::add ? a + b : a - b};
  }
  if (in.size() != 2) return {};
  if (b == 0) return Rising(gang, in[0]).with(op, in[1]);
  return a == 0 && can_swap(op) ? Rising(gang, in[1]).with(mirrored(op), in[0]) : Pattern{};
}

}  // namespace

Pattern pattern_of(Gang& gang, Op op, const std::vector<Value>& in) {
  if (is_float(in[0].scalar)) return {};
  if (op == Op::select) {
    return has_pattern(in[2]) ? selected_pattern(gang.code, in[0], in[1], in[2].pattern)
                              : Pattern{};
  }
  if (!std::ranges::all_of(in, has_pattern)) return {};
  Pattern pattern = own_pattern(gang, op, in);
  if (!pattern.base || pattern.stride > longest_stride) return {};
  for (const Value& value : in) pattern.holds = gang.code.both(pattern.holds, value.pattern.holds);
  return pattern;
}

Pattern converted_pattern(Gang& gang, const Value& value, Scalar to) {
  Pattern pattern = value.pattern;
  if (!pattern.base || (is_float(to) && !value.is_uniform())) return {};
  if (pattern.stride != 0 && bit_width(to) < 32) return {};
  if (pattern.stride != 0 && bit_width(to) > bit_width(value.scalar)) {
    pattern.holds = gang.code.both(pattern.holds, Rising(gang, value).unwrapped());
  }
  pattern.base = convert(gang.code, pattern.base, value.scalar, to);
  if (!is_integer(to)) pattern.zeros = 0;
  if (!is_integer(to) || bit_width(to) != bit_width(value.scalar)) pattern.root = {};
  return pattern;
}

void find_root(Code& code, Op op, const std::vector<Value>& in, Pattern& pattern) {
  constexpr Bits largest_addend = 1 << 20;
  if (bit_width(in[0].scalar) != 32 || (op != Op::add && op != Op::multiply)) return;
  const bool is_first = in[0].constant.has_value();
  const Pattern& one = in[is_first ? 1 : 0].pattern;
  const Value& other = in[is_first ? 0 : 1];
  const auto root_of = [](const Pattern& part) { return part.root ? part.root : part.base; };
  const auto addend_of = [](const Pattern& part) { return Bits{part.root ? part.addend : 0}; };
  Bits addend = 0;
  if (op == Op::add) {
    addend = addend_of(one) + other.constant.value_or(addend_of(other.pattern));
  } else if (other.constant) {
    addend = addend_of(one) * *other.constant;
  }
  if (addend == 0 || addend > largest_addend) return;
  pattern.addend = static_cast<std::uint32_t>(addend);
  pattern.root =
      op == Op::add && other.constant
          ? root_of(one)
          : code.binary(op == Op::add ? "add" : "mul", root_of(one), root_of(other.pattern));
}

int zeros_of(Op op, const std::vector<Value>& in) {
  if (in.size() < 2) return 0;
  const int a = in[0].pattern.zeros, b = in[1].pattern.zeros;
  constexpr int most = 30;
  switch (op) {
    case Op::add:
    case Op::subtract:
    case Op::remainder:
    case Op::min:
    case Op::max:
    case Op::select: return std::min(a, b);
    case Op::multiply: return std::min(a + b, most);
    case Op::bit_and: return std::max(a, b);
    case Op::shift_left:
      return std::min(a + static_cast<int>(in[1].constant.value_or(0) % 32), most);
    default: return 0;
  }
}

}  // namespace weft::simd
