#include "compiler/emit/llvm/gang.hpp"

#include <algorithm>
#include <bit>

#include "base/format.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::simd {
namespace {

using ir::Bits;
using ir::Op;
using ir::Scalar;

Scalar result_of(Op op, Scalar operand) { return is_comparison(op) ? Scalar::boolean : operand; }

Value fold(Op op, const std::vector<Value>& in) {
  Bits bits[3] = {};
  for (std::size_t i = 0; i < in.size(); ++i) bits[i] = *in[i].constant;
  Bits result = 0;
  ir::lane_function(op, in[0].scalar)(&result, &bits[0], &bits[1], &bits[2], 1);
  return Gang::constant(result_of(op, in[0].scalar), result);
}

// The operand that an operation gives as it is, if there is one.
const Value* identity(Op op, const std::vector<Value>& in) {
  if (op == Op::select) return in[2].constant ? &in[*in[2].constant] : nullptr;
  if (in.size() != 2 || is_float(in[0].scalar)) return nullptr;
  for (const std::size_t i : {1, 0}) {
    const Value &one = in[i], &other = in[1 - i];
    const bool is_true = one.scalar == Scalar::boolean && one.is(1);
    if ((op == Op::add || op == Op::bit_or) && one.is(0)) return &other;
    if ((op == Op::multiply || op == Op::bit_and) && one.is(0)) return &one;
    if ((op == Op::multiply && one.is(1)) || (op == Op::bit_and && is_true)) return &other;
    if (op == Op::bit_or && is_true) return &one;
  }
  return op == Op::divide && in[1].is(1) ? &in[0] : nullptr;
}

// A float's `min` or `max` with a constant is one comparison, unless zeros of two signs can meet.
bool is_plain_clamp(Op op, const Value& limit) {
  if ((op != Op::min && op != Op::max) || !limit.constant || !is_float(limit.scalar)) return false;
  const double value = ir::decode_real(limit.scalar, *limit.constant);
  return value < 0 || value > 0 || (op == Op::max && limit.is(0));
}

}  // namespace

Value Gang::constant(Scalar scalar, Bits bits) {
  return {.scalar = scalar,
          .pattern = {.base = literal({element_of(scalar)}, bits),
                      .zeros = is_integer(scalar) ? std::min(std::countr_zero(bits), 30) : 0},
          .constant = bits};
}

Form Gang::held_form(Scalar scalar) const {
  const bool is_wide_mask = scalar == Scalar::boolean && !target.mask_registers;
  return {is_wide_mask ? Element::i32 : element_of(scalar), width};
}

Value Gang::varying(Scalar scalar, const Operand& lanes) {
  return {.scalar = scalar, .lanes = code.cast("sext", lanes, held_form(scalar).element)};
}

Value Gang::lane() const {
  Value value = constant(Scalar::u32, 0);
  if (width == 1) return value;
  value.constant.reset();
  value.pattern.stride = 1;
  return value;
}

Operand Gang::vector(const Value& value) {
  if (value.is_exact() &&
      (value.scalar != Scalar::boolean || value.constant || target.mask_registers)) {
    const Pattern& pattern = value.pattern;
    Operand bases = code.splat(pattern.base, width);
    if (pattern.stride == 0) return bases;
    return code.binary("add", bases, staircase(bases.form.element, width, pattern.stride));
  }
  Operand lanes = held(value);
  return lanes.form.element == element_of(value.scalar) ? lanes
                                                        : code.compare("icmp slt", lanes, 0);
}

Operand Gang::held(const Value& value) {
  if (!value.is_exact()) return value.lanes;
  const Form form = held_form(value.scalar);
  if (value.scalar != Scalar::boolean) return vector(value);
  if (value.constant) return literal(form, 0 - *value.constant);
  return code.splat(code.cast("sext", value.pattern.base, form.element), width);
}

Operand Gang::compute_lanes(Op op, const std::vector<Value>& in) {
  const Scalar scalar = in[0].scalar;
  // Logic works on booleans as they are held.
  const bool keeps_form = scalar == Scalar::boolean && !is_comparison(op);
  std::vector<Operand> operands;
  operands.reserve(in.size());
  for (const Value& value : in) {
    if (op == Op::select && operands.size() == 2 && value.is_uniform()) {
      operands.push_back(value.pattern.base);
    } else {
      operands.push_back(keeps_form && operands.size() < 2 ? held(value) : vector(value));
    }
  }
  const Operand result = compute(code, op, scalar, operands, rounding);
  return code.cast("sext", result, held_form(result_of(op, scalar)).element);
}

Value Gang::apply(Op op, const std::vector<Value>& in) {
  const auto is_constant = [](const Value& value) { return value.constant.has_value(); };
  if (std::ranges::all_of(in, is_constant)) return fold(op, in);
  if (const Value* same = identity(op, in)) return *same;
  for (std::size_t i = 0; i < in.size(); ++i) {
    if (!is_plain_clamp(op, in[i])) continue;
    const Value& other = in[1 - i];
    return choose(apply(op == Op::min ? Op::less : Op::greater, {other, in[i]}), other, in[i]);
  }
  Value result{.scalar = result_of(op, in[0].scalar)};
  if (std::ranges::all_of(in, &Value::is_uniform)) {
    std::vector<Operand> bases;
    bases.reserve(in.size());
    for (const Value& value : in) bases.push_back(value.pattern.base);
    result.pattern.base = compute(code, op, in[0].scalar, bases, rounding);
  } else {
    result.pattern = pattern_of(*this, op, in);
    if (!result.pattern.base || result.pattern.holds) result.lanes = compute_lanes(op, in);
  }
  if (result.pattern.base && is_integer(result.scalar)) {
    result.pattern.zeros = zeros_of(op, in);
    find_root(code, op, in, result.pattern);
  }
  return result;
}

Value Gang::convert(const Value& value, Scalar to) {
  if (value.scalar == to) return value;
  if (value.constant) {
    Bits bits = *value.constant;
    ir::conversion_function(value.scalar, to)(&bits, &bits, &bits, &bits, 1);
    return constant(to, bits);
  }
  const Pattern pattern = converted_pattern(*this, value, to);
  if (pattern.base && !pattern.holds) return {to, pattern};
  Value result = varying(to, simd::convert(code, vector(value), value.scalar, to));
  result.pattern = pattern;
  return result;
}

Value Gang::bitcast(const Value& value, Scalar to) {
  if (value.constant) return constant(to, *value.constant);
  if (is_integer(value.scalar) && is_integer(to)) return convert(value, to);
  if (value.is_uniform()) {
    return uniform(to, code.cast("bitcast", value.pattern.base, element_of(to)));
  }
  return varying(to, code.cast("bitcast", vector(value), element_of(to)));
}

Operand Gang::ballot(const Value& condition) {
  if (condition.is(1)) return literal64(~Bits{0} >> (64 - width));
  Operand lanes = vector(condition);
  if (width < 8) {
    std::vector<std::uint32_t> picks(8);
    for (std::uint32_t i = 0; i < picks.size(); ++i) picks[i] = std::min(i, width);
    lanes = code.shuffle(lanes, literal(lanes.form, 0), picks);
  }
  const Form word{integer_element(lanes.form.lanes / 8)};
  const Operand bits = code.add(Instruction::Kind::pure, word,
                                formatted("bitcast {} to {}", lanes.typed(), word.text()));
  return code.cast("zext", bits, Element::i64);
}

Operand Gang::any(const Value& condition) {
  if (condition.is_uniform()) return condition.pattern.base;
  return code.intrinsic("vector.reduce.or", {Element::i1}, {vector(condition)});
}

Operand Gang::surely(const Value& condition) {
  if (condition.is(1)) return {};
  if (condition.pattern.base) return code.both(condition.pattern.holds, condition.pattern.base);
  return code.intrinsic("vector.reduce.and", {Element::i1}, {vector(condition)});
}

Operand Gang::first(const Value& value, const Value& mask) {
  if (value.is_uniform()) return value.pattern.base;
  const Operand position =
      code.intrinsic("cttz", {Element::i64}, {ballot(mask), literal({Element::i1}, 0)});
  return code.extract(vector(value), code.binary("and", position, width - 1));
}

}  // namespace weft::simd
