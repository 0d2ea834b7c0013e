#include "compiler/emit/llvm/subgroups.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "compiler/ir/scalar_ops.hpp"
#include "compiler/ir/subgroups.hpp"

namespace weft::simd {
namespace {

using ir::Bits;
using ir::Op;
using ir::Scalar;

Value u32(Bits bits) { return Gang::constant(Scalar::u32, bits); }

// The value that `op` leaves any other as it is with.
Value neutral(Op op, Scalar scalar) {
  if (op == Op::multiply) return Gang::constant(scalar, ir::encode_integer(scalar, 1));
  if (is_float(scalar)) {
    const double value = op == Op::add ? -0.0 : std::numeric_limits<double>::quiet_NaN();
    return Gang::constant(scalar, ir::encode_real(scalar, value));
  }
  const Bits all = ~Bits{0} >> (64 - bit_width(scalar));
  const Bits greatest = is_signed(scalar) ? all >> 1 : all;
  if (op == Op::min || op == Op::max) {
    return Gang::constant(scalar, op == Op::min ? greatest : all ^ greatest);
  }
  return Gang::constant(scalar, op == Op::bit_and ? all : 0);
}

// Each lane takes `value` from the lane that `source` names, or `fill` if there is none.
Value permuted(Gang& gang, const Value& value, const Value& fill,
               const std::function<Bits(Bits)>& source) {
  std::vector<std::uint32_t> picks(gang.width);
  for (std::uint32_t lane = 0; lane < gang.width; ++lane) {
    const Bits from = source(lane);
    picks[lane] = from < gang.width ? static_cast<std::uint32_t>(from) : gang.width + lane;
  }
  return {.scalar = value.scalar,
          .lanes = gang.code.shuffle(gang.held(value), gang.held(fill), picks)};
}

Bits source_of(Op op, Bits lane, Bits operand) {
  if (op == Op::subgroup_shuffle_up) return lane - operand;
  if (op == Op::subgroup_shuffle_down) return lane + operand;
  return op == Op::quad_broadcast ? lane / 4 * 4 + operand : lane ^ operand;
}

Value source_of(Gang& gang, Op op, const Value& operand) {
  switch (op) {
    case Op::subgroup_shuffle_xor: return gang.apply(Op::bit_xor, {gang.lane(), operand});
    case Op::subgroup_shuffle_up: return gang.apply(Op::subtract, {gang.lane(), operand});
    case Op::subgroup_shuffle_down: return gang.apply(Op::add, {gang.lane(), operand});
    case Op::quad_broadcast:
      return gang.apply(Op::add, {gang.apply(Op::bit_and, {gang.lane(), u32(~3U)}), operand});
    default: return operand;
  }
}

// A lane that is idle, or is not there, gives 0.
Value shuffled(Gang& gang, Op op, const Value& given, const Value& by, const Value& mask) {
  const Value zero = Gang::constant(given.scalar, 0);
  const Value value = gang.choose(mask, given, zero), operand = gang.convert(by, Scalar::u32);
  const Value is_near =
      gang.apply(Op::less, {operand, u32(op == Op::quad_broadcast ? 4 : gang.width)});
  if (operand.constant && op != Op::subgroup_broadcast && op != Op::subgroup_shuffle) {
    const auto source = [&](Bits lane) { return source_of(op, lane, *operand.constant); };
    return gang.choose(is_near, permuted(gang, value, zero, source), zero);
  }
  Code& code = gang.code;
  const Value source = source_of(gang, op, operand);
  const Value inside = gang.apply(Op::bit_and, {source, u32(gang.width - 1)});
  const Operand all = gang.vector(value);
  Value result{.scalar = given.scalar};
  if (inside.is_uniform()) {
    result.pattern.base = code.extract(all, inside.pattern.base);
  } else {
    const Operand sources = gang.vector(inside);
    result.lanes = all;
    for (std::uint32_t lane = 0; lane < gang.width; ++lane) {
      const Operand taken = code.extract(all, code.extract(sources, literal32(lane)));
      result.lanes = code.insert(result.lanes, taken, lane);
    }
  }
  return gang.choose(gang.both(is_near, gang.apply(Op::less, {source, u32(gang.width)})), result,
                     zero);
}

Value any_lane(Gang& gang, const Value& condition, const Value& mask) {
  return Gang::uniform(Scalar::boolean, gang.any(gang.both(mask, condition)));
}

Value scalar_result(Gang& gang, Op op, const std::vector<Value>& in, const Value& mask) {
  const auto negated = [&](const Value& value) { return gang.apply(Op::bit_not, {value}); };
  if (is_exclusive_scan(op) || is_inclusive_scan(op)) {
    return scan_lanes(gang, combining_step(op), in[0], mask, is_inclusive_scan(op));
  }
  if (is_subgroup_arithmetic(op)) return reduce_lanes(gang, combining_step(op), in[0], mask);
  switch (op) {
    case Op::subgroup_any: return any_lane(gang, in[0], mask);
    case Op::subgroup_all: return negated(any_lane(gang, negated(in[0]), mask));
    case Op::subgroup_broadcast_first: return Gang::uniform(in[0].scalar, gang.first(in[0], mask));
    case Op::subgroup_elect:
      return gang.apply(Op::equal,
                        {gang.lane(), Gang::uniform(Scalar::u32, gang.first(gang.lane(), mask))});
    case Op::quad_swap_x: return shuffled(gang, Op::subgroup_shuffle_xor, in[0], u32(1), mask);
    case Op::quad_swap_y: return shuffled(gang, Op::subgroup_shuffle_xor, in[0], u32(2), mask);
    case Op::quad_swap_diagonal:
      return shuffled(gang, Op::subgroup_shuffle_xor, in[0], u32(3), mask);
    default: return shuffled(gang, op, in[0], in[1], mask);
  }
}

}  // namespace

Value reduce_lanes(Gang& gang, Op op, const Value& value, const Value& mask) {
  if (gang.width == 1) return value;
  Value total = gang.choose(mask, value, neutral(op, value.scalar));
  for (std::uint32_t gap = gang.width / 2; gap > 0; gap /= 2) {
    const Value other = permuted(gang, total, total, [&](Bits lane) { return lane ^ gap; });
    total = gang.apply(op, {total, other});
  }
  return Gang::uniform(value.scalar, gang.code.extract(gang.vector(total), literal32(0)));
}

Value scan_lanes(Gang& gang, Op op, const Value& value, const Value& mask, bool inclusive) {
  const Value nothing = op == Op::add ? Gang::constant(value.scalar, 0) : neutral(op, value.scalar);
  if (gang.width == 1) return inclusive ? value : nothing;
  const Value fill = inclusive ? neutral(op, value.scalar) : nothing;
  const auto moved_up = [&](const Value& lanes, std::uint32_t gap) {
    return permuted(gang, lanes, fill, [&](Bits lane) { return lane - gap; });
  };
  Value total = gang.choose(mask, value, fill);
  for (std::uint32_t gap = 1; gap < gang.width; gap *= 2) {
    total = gang.apply(op, {moved_up(total, gap), total});
  }
  return inclusive ? total : moved_up(total, 1);
}

std::vector<Value> subgroup_operation(Gang& gang, Op op, const std::vector<Value>& in,
                                      const Value& mask) {
  if (op != Op::subgroup_ballot) return {scalar_result(gang, op, in, mask)};
  const Operand bits = gang.code.cast("trunc", gang.ballot(gang.both(mask, in[0])), Element::i32);
  return {Gang::uniform(Scalar::u32, bits), u32(0), u32(0), u32(0)};
}

}  // namespace weft::simd
