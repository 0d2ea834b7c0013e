#include "compiler/emit/cuda/scalars.hpp"

#include <cmath>

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/ir/ordering.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::emit {

using namespace ir;

namespace {

using Operands = std::vector<std::string>;

bool is_comparison(Op op) { return op >= Op::equal && op <= Op::greater_equal; }

std::string cast(Scalar to, std::string_view value) {
  return formatted("{}({})", name_of(to), bare(value));
}

std::string call(std::string_view function, const Operands& operands) {
  return formatted("{}({})", function, comma_separated(operands));
}

// The operator's spelling, or nothing if `op` is a function.
std::string_view symbol_of(Op op) {
  static constexpr std::string_view symbols[] = {"-", "~",  "+",  "-",  "*",  "/", "%",  "&", "|",
                                                 "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">="};
  if (op > Op::greater_equal) return {};
  return symbols[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::negate)];
}

std::string apply_operator(Op op, const Operands& in) {
  return in.size() == 1 ? formatted("({}{})", symbol_of(op), in[0])
                        : formatted("({} {} {})", in[0], symbol_of(op), in[1]);
}

std::string boolean_operation(Op op, const Operands& in) {
  if (op == Op::bit_not) return formatted("(!{})", in[0]);
  return is_comparison(op) ? apply_operator(op, in) : cast(Scalar::boolean, apply_operator(op, in));
}

std::string bit_operation(Op op, Scalar scalar, const std::string& value) {
  const std::uint32_t bits = bit_width(scalar);
  const std::string word = cast(integer_of(bits, false), value);
  const std::string_view suffix = bits == 64 ? "ll" : "";
  const std::uint32_t spare = bits < 32 ? 32 - bits : 0;
  if (op == Op::count_one_bits) return cast(scalar, formatted("__popc{}({})", suffix, word));
  if (op == Op::reverse_bits)
    return cast(scalar, formatted("__brev{}({}) >> {}", suffix, word, spare));
  return cast(scalar, formatted("__clz{}({}) - {}", suffix, word, spare));
}

std::string integer_operation(Op op, Scalar scalar, Operands in) {
  const Scalar word = bit_width(scalar) == 64 ? Scalar::u64 : Scalar::u32;
  switch (op) {
    case Op::abs:
      if (!is_signed(scalar)) return in[0];
      return formatted("({} < 0 ? {} : {})", in[0], integer_operation(Op::negate, scalar, in),
                       in[0]);
    case Op::min:
    case Op::max: return cast(scalar, call(name_of(op), in));
    case Op::negate:
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::shift_left:
      // C++ leaves signed overflow undefined, and promotes narrow types to a signed one.
      if (scalar == word) return apply_operator(op, in);
      for (std::string& operand : in) operand = cast(word, operand);
      return cast(scalar, apply_operator(op, in));
    default: break;
  }
  if (symbol_of(op).empty()) return bit_operation(op, scalar, in[0]);
  const std::string text = apply_operator(op, in);
  return bit_width(scalar) < 32 && !is_comparison(op) ? cast(scalar, text) : text;
}

std::string_view function_of(Op op) {
  switch (op) {
    case Op::remainder: return "fmod";
    case Op::abs: return "fabs";
    case Op::min: return "fmin";
    case Op::max: return "fmax";
    case Op::round: return "rint";
    case Op::inverse_sqrt: return "rsqrt";
    default: return name_of(op);
  }
}

std::string real_operation(Op op, Scalar scalar, const Operands& in) {
  if (scalar == Scalar::f32 && op == Op::sin) return call("sine<0>", in);
  if (scalar == Scalar::f32 && op == Op::cos) return call("sine<1>", in);
  if (op == Op::frexp_fraction) return call("fraction_of", in);
  if (op == Op::frexp_exponent) return call("exponent_of", in);
  if (op != Op::remainder && !symbol_of(op).empty()) return apply_operator(op, in);
  return call(formatted("{}{}", function_of(op), scalar == Scalar::f32 ? "f" : ""), in);
}

std::string half_operation(Op op, Scalar scalar, Operands in) {
  if (scalar == Scalar::f16 && op >= Op::add && op <= Op::multiply) return apply_operator(op, in);
  if (scalar == Scalar::f16 && op == Op::fma) return call("fused", in);
  for (std::size_t i = 0; i < (op == Op::ldexp ? 1 : in.size()); ++i)
    in[i] = call("widen", {in[i]});
  std::string wide = real_operation(op, Scalar::f32, in);
  if (is_comparison(op) || op == Op::frexp_exponent) return wide;
  return cuda_conversion(Scalar::f32, scalar, wide);
}

std::string real_literal(Scalar scalar, Bits bits) {
  const double value = decode_real(scalar, bits);
  const bool is_single = scalar == Scalar::f32;
  if (!std::isfinite(value)) {
    return formatted("as<{}>({:#x}{})", name_of(scalar), bits, is_single ? "u" : "ull");
  }
  std::string text =
      is_single ? formatted("{}", static_cast<float>(value)) : formatted("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  if (is_single) text += 'f';
  return std::signbit(value) ? formatted("({})", text) : text;
}

Op combining_step(Op op) {
  switch (op) {
    case Op::subgroup_mul:
    case Op::subgroup_exclusive_mul:
    case Op::subgroup_inclusive_mul: return Op::multiply;
    case Op::subgroup_min: return Op::min;
    case Op::subgroup_max: return Op::max;
    case Op::subgroup_and: return Op::bit_and;
    case Op::subgroup_or: return Op::bit_or;
    case Op::subgroup_xor: return Op::bit_xor;
    default: return Op::add;
  }
}

std::string subgroup_arithmetic(Op op, Scalar scalar, const std::string& value) {
  const Op step = combining_step(op);
  const std::string combine = formatted("[]({0} a, {0} b) {{ return {1}; }}", name_of(scalar),
                                        bare(cuda_arithmetic(step, scalar, {"a", "b"})));
  if (op <= Op::subgroup_xor) return call("reduce", {"lanes", value, combine});
  const bool inclusive = op == Op::subgroup_inclusive_add || op == Op::subgroup_inclusive_mul;
  const std::string identity =
      cuda_literal(scalar, encode_integer(scalar, step == Op::add ? 0 : 1));
  return call(formatted("scan<{}>", inclusive), {"lanes", value, identity, combine});
}

std::string relaxed_atomic(Op op, Scalar scalar, const std::string& result,
                           const Operands& operands) {
  const std::string_view type = name_of(scalar);
  const std::string shared_place = formatted("*(volatile {}*)&{}", type, operands[0]);
  if (op == Op::atomic_load) return cast(scalar, shared_place);
  if (op == Op::atomic_store) return formatted("{} = {}", shared_place, bare(operands[1]));

  // CUDA has most atomics for unsigned words only, and no subtraction for most types.
  const bool adds = op == Op::atomic_add || op == Op::atomic_sub;
  const bool keeps_type =
      op == Op::atomic_min || op == Op::atomic_max || (adds && is_float(scalar));
  const std::string_view word = keeps_type ? type : name_of(integer_of(bit_width(scalar), false));
  const std::string place =
      word == type ? "&" + operands[0] : formatted("({}*)&{}", word, operands[0]);
  if (op == Op::atomic_compare_exchange) {
    return call(formatted("compare_exchange<{}>", result), {place, operands[1], operands[2]});
  }
  const std::string value =
      op == Op::atomic_sub ? cuda_arithmetic(Op::negate, scalar, {operands[1]}) : operands[1];
  const std::string_view function = adds                        ? "atomicAdd"
                                    : op == Op::atomic_exchange ? "atomicExch"
                                                                : name_of(op);
  if (word == type) return call(function, {place, value});
  return formatted("as<{}>({}({}, as<{}>({})))", type, function, place, word, bare(value));
}

}  // namespace

std::string cuda_literal(Scalar scalar, Bits bits) {
  if (scalar == Scalar::boolean) return bits != 0 ? "true" : "false";
  if (is_half(scalar)) return formatted("{}{{{:#x}}}", name_of(scalar), bits);
  if (is_float(scalar)) return real_literal(scalar, bits);
  const std::int64_t value = decode_integer(scalar, bits);
  switch (scalar) {
    case Scalar::u32: return formatted("{}u", bits);
    case Scalar::u64: return formatted("{}ull", bits);
    case Scalar::i64:
      return value >= 0 ? formatted("{}ll", value) : formatted("i64({:#x}ull)", bits);
    default:
      return scalar == Scalar::i32 && value >= 0 ? formatted("{}", value)
                                                 : formatted("{}({})", name_of(scalar), value);
  }
}

std::string cuda_arithmetic(Op op, Scalar scalar, const Operands& operands) {
  if (op == Op::select) return formatted("({} ? {} : {})", operands[2], operands[1], operands[0]);
  if (scalar == Scalar::boolean) return boolean_operation(op, operands);
  if (is_integer(scalar)) return integer_operation(op, scalar, operands);
  return is_half(scalar) ? half_operation(op, scalar, operands)
                         : real_operation(op, scalar, operands);
}

std::string cuda_conversion(Scalar from, Scalar to, const std::string& value) {
  if (from == to) return value;
  if (is_half(from)) return cuda_conversion(Scalar::f32, to, call("widen", {value}));
  if (!is_half(to)) return cast(to, value);
  // An integer goes through a float that holds it exactly wherever the result could show it.
  const Scalar through = to == Scalar::bf16 && bit_width(from) > 16 ? Scalar::f64 : Scalar::f32;
  return call(formatted("to_{}", name_of(to)), {is_float(from) ? value : cast(through, value)});
}

std::string cuda_atomic(const Node& node, const std::string& result, Operands operands) {
  const Type& pointer = *node.operands[0]->type;
  const Ordering ordering = ordering_of(node);
  const bool for_grid = pointer.space == Space::storage;
  if (ordering != Ordering::relaxed && for_grid) {
    if (node.op == Op::atomic_load) return call("load_ordered", operands);
    if (node.op == Op::atomic_store) return call("store_ordered", operands);
  }
  const std::string fenced = formatted("ordered<{}>", for_grid);
  if (releases(ordering)) operands.back() = call(fenced, {operands.back()});
  const std::string relaxed = relaxed_atomic(node.op, pointer.element->scalar, result, operands);
  return acquires(ordering) ? call(fenced, {relaxed}) : relaxed;
}

std::string cuda_subgroup(Op op, Scalar scalar, const Operands& operands) {
  if (op == Op::subgroup_elect) return "(own_lane() == __ffs(lanes) - 1)";
  const std::string& value = operands[0];
  if (op <= Op::subgroup_inclusive_mul) return subgroup_arithmetic(op, scalar, value);
  const auto move = [&](std::string_view function, const std::string& amount) {
    return call(function, {"lanes", value, amount});
  };
  switch (op) {
    case Op::subgroup_all: return formatted("bool(__all_sync(lanes, {}))", value);
    case Op::subgroup_any: return formatted("bool(__any_sync(lanes, {}))", value);
    case Op::subgroup_ballot:
      return formatted("vec<u32, 4>{{{{__ballot_sync(lanes, {})}}}}", value);
    case Op::subgroup_broadcast_first: return move("shuffle", "__ffs(lanes) - 1");
    case Op::subgroup_shuffle_xor: return move("shuffle_xor", operands[1]);
    case Op::subgroup_shuffle_up: return move("shuffle_up", operands[1]);
    case Op::subgroup_shuffle_down: return move("shuffle_down", operands[1]);
    case Op::quad_broadcast: return move("shuffle", "(own_lane() & ~3u) + " + operands[1]);
    case Op::quad_swap_x: return move("shuffle_xor", "1");
    case Op::quad_swap_y: return move("shuffle_xor", "2");
    case Op::quad_swap_diagonal: return move("shuffle_xor", "3");
    default: return move("shuffle", operands[1]);
  }
}

}  // namespace weft::emit
