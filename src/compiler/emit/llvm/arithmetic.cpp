#include "compiler/emit/llvm/arithmetic.hpp"

#include <vector>

#include "base/format.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::simd {
namespace {

using ir::Op;
using ir::Scalar;
using Operands = std::span<const Operand>;

[[noreturn]] void refuse(Op op) {
  fail(ErrorCode::unsupported, "{} has no vector form", name_of(op));
}

Operand comparison(Code& code, Op op, Scalar scalar, Operands in) {
  static constexpr std::string_view reals[] = {"oeq", "une", "olt", "ole", "ogt", "oge"};
  static constexpr std::string_view naturals[] = {"eq", "ne", "ult", "ule", "ugt", "uge"};
  static constexpr std::string_view integers[] = {"eq", "ne", "slt", "sle", "sgt", "sge"};
  const std::size_t which = static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::equal);
  const std::string test =
      is_float(scalar) ? formatted("fcmp {}", reals[which])
                       : formatted("icmp {}", (is_signed(scalar) ? integers : naturals)[which]);
  return code.compare(test, in[0], in[1]);
}

// No processor divides vectors of integers, but an f64 holds the quotient of 32-bit ones exactly
// enough. LLVM multiplies where the divisor is a constant.
Operand division(Code& code, Op op, bool is_signed, const Operand& a, const Operand& b) {
  if (a.form.lanes == 0 || b.is_literal() || a.form.element == Element::i64) {
    const std::string name =
        formatted("{}{}", is_signed ? 's' : 'u', op == Op::divide ? "div" : "rem");
    Operand result = code.binary(name, a, b);
    if (b.is_literal()) return result;
    // Strength reduction would otherwise divide again inside each loop that uses the result.
    return code.add(Instruction::Kind::pure, result.form, "freeze " + result.typed());
  }
  const std::string_view to_real = is_signed ? "sitofp" : "uitofp";
  const Operand dividend = code.cast(to_real, a, Element::f64);
  const Operand real = code.binary("fdiv", dividend, code.cast(to_real, b, Element::f64));
  Operand quotient = code.cast(is_signed ? "fptosi" : "fptoui", real, a.form.element);
  return op == Op::divide ? quotient : code.binary("sub", a, code.binary("mul", quotient, b));
}

Operand integer_operation(Code& code, Op op, Scalar scalar, Operands in) {
  const bool sign = is_signed(scalar);
  const Operand& a = in[0];
  const Operand no = literal({Element::i1}, 0);
  const auto count = [&] { return code.resize(in[1], a.form.element, false); };
  switch (op) {
    case Op::negate: return code.binary("sub", literal(a.form, 0), a);
    case Op::bit_not: return code.binary("xor", a, ~std::uint64_t{0});
    case Op::add: return code.binary("add", a, in[1]);
    case Op::subtract: return code.binary("sub", a, in[1]);
    case Op::multiply: return code.binary("mul", a, in[1]);
    case Op::divide:
    case Op::remainder: return division(code, op, sign, a, in[1]);
    case Op::bit_and: return code.binary("and", a, in[1]);
    case Op::bit_or: return code.binary("or", a, in[1]);
    case Op::bit_xor: return code.binary("xor", a, in[1]);
    case Op::shift_left: return code.binary("shl", a, count());
    case Op::shift_right: return code.binary(sign ? "ashr" : "lshr", a, count());
    case Op::abs: return sign ? code.intrinsic("abs", a.form, {a, no}) : a;
    case Op::min: return code.intrinsic(sign ? "smin" : "umin", a.form, {a, in[1]});
    case Op::max: return code.intrinsic(sign ? "smax" : "umax", a.form, {a, in[1]});
    case Op::count_one_bits: return code.intrinsic("ctpop", a.form, {a});
    case Op::count_leading_zeros: return code.intrinsic("ctlz", a.form, {a, no});
    case Op::reverse_bits: return code.intrinsic("bitreverse", a.form, {a});
    default: refuse(op);
  }
}

// `minnum` may become a call, and may give either zero of two, where -0 must count as the lesser.
Operand extreme(Code& code, Op op, const Operand& a, const Operand& b) {
  const Element word = integer_element(a.form.element_bytes());
  const Operand ordered =
      code.select(code.compare(op == Op::min ? "fcmp olt" : "fcmp ogt", a, b), a, b);
  const Operand either = code.select(code.compare("fcmp uno", b, b), a, ordered);
  const Operand first = code.cast("bitcast", a, word);
  const Operand bits =
      code.binary(op == Op::min ? "or" : "and", first, code.cast("bitcast", b, word));
  const Operand tied = code.cast("bitcast", bits, a.form.element);
  return code.select(code.compare("fcmp oeq", a, b), tied, either);
}

// a * b + c, with what each step rounds away added back, which leaves it within an ULP. The halves
// of the factors have products that are exact.
Operand compensated_fma(Code& code, const Operand& a, const Operand& b, const Operand& c) {
  const Element word = integer_element(a.form.element_bytes());
  const auto upper = [&](const Operand& x) {
    const std::uint64_t kept = ~std::uint64_t{0} << (word == Element::i32 ? 12 : 27);
    return code.cast("bitcast", code.binary("and", code.cast("bitcast", x, word), kept),
                     a.form.element);
  };
  const auto plus = [&](const Operand& x, const Operand& y) { return code.binary("fadd", x, y); };
  const auto minus = [&](const Operand& x, const Operand& y) { return code.binary("fsub", x, y); };
  const Operand product = code.binary("fmul", a, b), sum = plus(product, c);
  Operand lost = code.add(Instruction::Kind::pure, a.form, "fneg " + product.typed());
  const Operand a_upper = upper(a), b_upper = upper(b);
  const Operand a_lower = minus(a, a_upper), b_lower = minus(b, b_upper);
  for (const Operand& x : {a_upper, a_lower}) {
    for (const Operand& y : {b_upper, b_lower}) lost = plus(lost, code.binary("fmul", x, y));
  }
  const Operand taken = minus(sum, product);
  const Operand of_product = minus(product, minus(sum, taken));
  lost = plus(lost, plus(of_product, minus(c, taken)));
  // With an infinity about, what is lost is a NaN.
  const Operand size = code.intrinsic("fabs", a.form, {lost});
  const Operand is_finite =
      code.compare("fcmp olt", size, code.intrinsic("fabs", a.form, {product}));
  const Operand matters = code.binary("and", is_finite, code.compare("fcmp one", lost, 0));
  return code.select(matters, plus(sum, lost), sum);
}

Operand real_operation(Code& code, Op op, Scalar scalar, Operands in, Rounding rounding) {
  static constexpr std::string_view all_flags[] = {"", " contract", " contract arcp afn ninf"};
  const std::string flags(all_flags[static_cast<std::size_t>(rounding)]);
  const std::string fusing = rounding == Rounding::exact ? "" : " contract";
  const Operand& a = in[0];
  const auto call = [&](std::string_view name) { return code.intrinsic(name, a.form, {a}); };
  const auto root = [&] {
    return code.add(Instruction::Kind::pure, a.form,
                    formatted("call{} {} @llvm.sqrt({})", flags, a.form.text(), a.typed()));
  };
  switch (op) {
    case Op::negate: return code.add(Instruction::Kind::pure, a.form, "fneg " + a.typed());
    case Op::add: return code.binary("fadd" + fusing, a, in[1]);
    case Op::subtract: return code.binary("fsub" + fusing, a, in[1]);
    case Op::multiply: return code.binary("fmul" + fusing, a, in[1]);
    case Op::divide: return code.binary("fdiv", a, in[1]);
    case Op::abs: return call("fabs");
    case Op::min:
    case Op::max: return extreme(code, op, a, in[1]);
    case Op::floor: return call("floor");
    case Op::ceil: return call("ceil");
    case Op::round: return call("rint");
    case Op::trunc: return call("trunc");
    case Op::sqrt: return call("sqrt");
    case Op::inverse_sqrt:
      return code.binary("fdiv" + flags, literal(a.form, ir::encode_real(scalar, 1)), root());
    case Op::fma:
      // The math library is as accurate without.
      if (!code.fuses && rounding == Rounding::fused) return compensated_fma(code, a, in[1], in[2]);
      return code.intrinsic("fmuladd", a.form, {a, in[1], in[2]});
    default: refuse(op);
  }
}

// A product moves the exponent, and also makes a subnormal normal.
Operand widen_by_bits(Code& code, const Operand& half) {
  const Operand bits = code.cast("zext", half, Element::i32);
  const Operand moved = code.binary("shl", code.binary("and", bits, 0x7fff), 13);
  const Operand scaled = code.binary("fmul", code.cast("bitcast", moved, Element::f32), 0x77800000);
  const Operand size =
      code.select(code.compare("icmp slt", moved, 0x0f800000),
                  code.cast("bitcast", scaled, Element::i32), code.binary("or", moved, 0x7f800000));
  const Operand sign = code.binary("shl", code.binary("and", bits, 0x8000), 16);
  return code.cast("bitcast", code.binary("or", size, sign), Element::f32);
}

// Adding a half to a small number rounds it to the spacing of f16's subnormals.
Operand narrow_by_bits(Code& code, const Operand& single) {
  const Operand bits = code.cast("bitcast", single, Element::i32);
  const Operand size = code.binary("and", bits, 0x7fffffff);
  const auto below = [&](std::uint64_t limit) { return code.compare("icmp slt", size, limit); };
  const Operand sum = code.binary("fadd", code.cast("bitcast", size, Element::f32), 0x3f000000);
  const Operand small = code.binary("sub", code.cast("bitcast", sum, Element::i32), 0x3f000000);
  const Operand odd = code.binary("and", code.binary("lshr", size, 13), 1);
  const Operand normal =
      code.binary("lshr", code.binary("add", code.binary("add", size, 0xc8000fff), odd), 13);
  const Operand large =
      code.select(below(0x7f800001), literal(size.form, 0x7c00), literal(size.form, 0x7e00));
  const Operand finite = code.select(below(0x38800000), small, normal);
  const Operand sign = code.binary("and", code.binary("lshr", bits, 16), 0x8000);
  return code.cast("trunc", code.binary("or", code.select(below(0x47800000), finite, large), sign),
                   Element::i16);
}

Operand widen(Code& code, const Operand& bits, Scalar half) {
  if (half == Scalar::f16 && !code.converts_halves) return widen_by_bits(code, bits);
  if (half == Scalar::f16) {
    return code.cast("fpext", code.cast("bitcast", bits, Element::half), Element::f32);
  }
  return code.cast("bitcast", code.binary("shl", code.cast("zext", bits, Element::i32), 16),
                   Element::f32);
}

// Rounds toward zero and sets the last bit if that lost any, so that rounding again is harmless.
Operand round_to_odd(Code& code, const Operand& wide) {
  const Operand nearest = code.cast("fptrunc", wide, Element::f32);
  const Operand back = code.cast("fpext", nearest, Element::f64);
  const Operand size = code.intrinsic("fabs", wide.form, {wide});
  const Operand grew = code.compare("fcmp ogt", code.intrinsic("fabs", wide.form, {back}), size);
  const Operand lost = code.cast("zext", code.compare("fcmp one", back, wide), Element::i32);
  const Operand bits = code.cast("bitcast", nearest, Element::i32);
  const Operand cut = code.binary("sub", bits, code.cast("zext", grew, Element::i32));
  return code.cast("bitcast", code.binary("or", cut, lost), Element::f32);
}

Operand narrow(Code& code, const Operand& real, Scalar half) {
  const Operand single = real.form.element == Element::f64 ? round_to_odd(code, real) : real;
  if (half == Scalar::f16 && !code.converts_halves) return narrow_by_bits(code, single);
  if (half == Scalar::f16) {
    return code.cast("bitcast", code.cast("fptrunc", single, Element::half), Element::i16);
  }
  const Operand bits = code.cast("bitcast", single, Element::i32);
  const Operand odd = code.binary("and", code.binary("lshr", bits, 16), 1);
  const Operand rounded = code.binary("add", code.binary("add", bits, 0x7fff), odd);
  const Operand quiet = code.binary("or", bits, 0x400000);
  const Operand chosen = code.select(code.compare("fcmp uno", single, single), quiet, rounded);
  return code.cast("trunc", code.binary("lshr", chosen, 16), Element::i16);
}

Operand half_operation(Code& code, Op op, Scalar half, Operands in) {
  if (op == Op::negate) return code.binary("xor", in[0], 0x8000);
  if (op == Op::abs) return code.binary("and", in[0], 0x7fff);
  const Scalar through = op == Op::fma ? Scalar::f64 : Scalar::f32;
  std::vector<Operand> wide;
  for (const Operand& operand : in) wide.push_back(convert(code, operand, half, through));
  Operand result = compute(code, op, through, wide);
  return is_comparison(op) ? result : narrow(code, result, half);
}

}  // namespace

Element element_of(Scalar scalar) {
  if (scalar == Scalar::boolean) return Element::i1;
  if (scalar == Scalar::f32) return Element::f32;
  return scalar == Scalar::f64 ? Element::f64 : integer_element(bit_width(scalar) / 8);
}

Operand compute(Code& code, Op op, Scalar scalar, Operands in, Rounding rounding) {
  if (op == Op::select) return code.select(in[2], in[1], in[0]);
  if (is_half(scalar)) return half_operation(code, op, scalar, in);
  if (is_comparison(op)) return comparison(code, op, scalar, in);
  return is_float(scalar) ? real_operation(code, op, scalar, in, rounding)
                          : integer_operation(code, op, scalar, in);
}

Operand convert(Code& code, const Operand& value, Scalar from, Scalar to) {
  if (from == to) return value;
  if (is_half(from)) return convert(code, widen(code, value, from), Scalar::f32, to);
  if (is_half(to)) {
    // An integer goes through a float that holds it exactly wherever the result could show it.
    const Scalar through = to == Scalar::bf16 && bit_width(from) > 16 ? Scalar::f64 : Scalar::f32;
    return narrow(code, is_float(from) ? value : convert(code, value, from, through), to);
  }
  const Element element = element_of(to);
  if (to == Scalar::boolean) return code.compare(is_float(from) ? "fcmp une" : "icmp ne", value, 0);
  if (is_float(from) && is_float(to)) {
    return code.cast(to == Scalar::f64 ? "fpext" : "fptrunc", value, element);
  }
  if (is_float(from)) return code.cast(is_signed(to) ? "fptosi" : "fptoui", value, element);
  if (is_float(to)) return code.cast(is_signed(from) ? "sitofp" : "uitofp", value, element);
  return code.resize(value, element, is_signed(from));
}

}  // namespace weft::simd
