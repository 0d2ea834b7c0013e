#include "compiler/wgsl/semantics/constant_rules.hpp"

#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

constexpr std::uint64_t widest_subgroup = 128;

// Of two constants of one type.
bool holds(Op comparison, const Value& a, const Value& b, std::uint32_t lane) {
  const ir::Bits first = a.node->bits(lane);
  const ir::Bits second = b.node->bits(lane);
  ir::Bits result = 0;
  ir::lane_function(comparison, a.type()->scalar)(&result, &first, &second, &first, 1);
  return result != 0;
}

void check_divisor(Context& context, const Value& divisor) {
  if (!context.is_known(divisor) || !ir::is_integer(divisor.type()->scalar)) return;
  for (std::uint32_t lane = 0; lane < divisor.type()->width(); ++lane) {
    if (divisor.node->bits(lane) == 0) context.fail(divisor.location, "integer division by zero");
  }
}

void check_shift(Context& context, Op op, const Value& value, const Value& count) {
  if (!context.is_known(count)) return;
  const Scalar scalar = value.type()->scalar;
  const std::uint32_t width = ir::bit_width(scalar);
  for (std::uint32_t lane = 0; lane < count.type()->width(); ++lane) {
    const ir::Bits places = count.node->bits(lane);
    // An abstract integer has no width, so only a left shift that overflows is at fault.
    if (places >= width && ir::is_abstract(scalar)) continue;
    if (places >= width) {
      context.fail(count.location, "the shift count {} must be less than the {} bits of {}", places,
                   width, ir::name_of(scalar));
    }
    if (op == Op::shift_right || !context.is_known(value)) continue;
    const auto number = static_cast<ir::Bits>(ir::decode_integer(scalar, value.node->bits(lane)));
    const ir::Bits magnitude = is_negative(*value.node, lane) ? ~number : number;
    const std::uint64_t room = width - places - (ir::is_signed(scalar) ? 1 : 0);
    if (room < 64 && magnitude >> room != 0) {
      context.fail(value.location, "{} << {} does not fit in {}", shown_scalar(*value.node, lane),
                   places, ir::name_of(scalar));
    }
  }
}

void check_bounds(Context& context, Op op, const Value& low, const Value& high) {
  if (!context.is_known(low) || !context.is_known(high)) return;
  const bool is_clamp = op == Op::clamp;
  for (std::uint32_t lane = 0; lane < low.type()->width(); ++lane) {
    if (!holds(is_clamp ? Op::greater : Op::equal, low, high, lane)) continue;
    context.fail(low.location, "the low bound of {} ({}) {} its high bound ({})", ir::name_of(op),
                 shown_scalar(*low.node, lane), is_clamp ? "is greater than" : "equals",
                 shown_scalar(*high.node, lane));
  }
}

void check_bit_field(Context& context, std::span<const Value> operands) {
  const Value& offset = operands[operands.size() - 2];
  const Value& count = operands.back();
  if (!context.is_known(offset) || !context.is_known(count)) return;
  const Scalar scalar = operands[0].type()->scalar;
  if (offset.node->bits() + count.node->bits() <= ir::bit_width(scalar)) return;
  context.fail(offset.location, "the offset {} and the count {} reach past the {} bits of {}",
               offset.node->bits(), count.node->bits(), ir::bit_width(scalar), ir::name_of(scalar));
}

void check_exponent(Context& context, Scalar scalar, const Value& exponent) {
  if (!context.is_known(exponent)) return;
  const int most = scalar == Scalar::f16 ? 16 : ir::bit_width(scalar) == 64 ? 1024 : 128;
  for (std::uint32_t lane = 0; lane < exponent.type()->width(); ++lane) {
    if (ir::decode_integer(Scalar::i32, exponent.node->bits(lane)) <= most) continue;
    context.fail(exponent.location, "the exponent {} of ldexp must be at most {} for {}",
                 shown_scalar(*exponent.node, lane), most, ir::name_of(scalar));
  }
}

void check_lane(Context& context, Op op, const Value& lane) {
  if (op == Op::subgroup_broadcast || op == Op::quad_broadcast) {
    require_stage(context, lane, Stage::constant, "the invocation to broadcast from");
  }
  const std::uint64_t end = op == Op::quad_broadcast ? 4 : widest_subgroup;
  if (!context.is_known(lane) || lane.node->bits() < end) return;
  context.fail(lane.location, "the second argument of {} must be from 0 to {}, not {}",
               ir::name_of(op), end - 1, shown_scalar(*lane.node));
}

}  // namespace

void check_constant_operands(Context& context, Op op, std::span<const Value> operands) {
  switch (op) {
    case Op::divide:
    case Op::remainder: return check_divisor(context, operands[1]);
    case Op::shift_left:
    case Op::shift_right: return check_shift(context, op, operands[0], operands[1]);
    case Op::clamp: return check_bounds(context, op, operands[1], operands[2]);
    case Op::smoothstep: return check_bounds(context, op, operands[0], operands[1]);
    case Op::extract_bits:
    case Op::insert_bits: return check_bit_field(context, operands);
    case Op::ldexp: return check_exponent(context, operands[0].type()->scalar, operands[1]);
    case Op::subgroup_broadcast:
    case Op::subgroup_shuffle:
    case Op::subgroup_shuffle_xor:
    case Op::subgroup_shuffle_up:
    case Op::subgroup_shuffle_down:
    case Op::quad_broadcast: return check_lane(context, op, operands[1]);
    default: return;
  }
}

void check_fault(Context& context, const Value& result, std::string_view operation) {
  const ir::Fault fault = context.builder.fault;
  if (fault == ir::Fault::none || !context.is_known(result)) return;
  context.fail(result.location, "in this constant expression of type {}, '{}' {}",
               shown(result.type()), operation,
               fault == ir::Fault::not_finite ? "gives an infinity or a NaN"
               : fault == ir::Fault::overflow ? "overflows"
                                              : "divides by zero");
}

}  // namespace weft::wgsl
