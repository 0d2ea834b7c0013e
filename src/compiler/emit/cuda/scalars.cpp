#include "compiler/emit/cuda/scalars.hpp"

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/emit/c/scalars.hpp"
#include "compiler/ir/ordering.hpp"
#include "compiler/ir/scalar_ops.hpp"
#include "compiler/ir/subgroups.hpp"

namespace weft::emit {

using namespace ir;

namespace {

class CudaSyntax final : public ScalarSyntax {
  std::string from_bits(Scalar real, Bits bits) const override;
  std::string function(Op op, Scalar scalar, const Operands& operands) const override;
};

std::string cast(Scalar to, std::string_view value) { return CudaSyntax().cast(to, value); }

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

std::string real_operation(Op op, Scalar scalar, const Operands& in) {
  if (scalar == Scalar::f32 && op == Op::sin) return call_of("sine<0>", in);
  if (scalar == Scalar::f32 && op == Op::cos) return call_of("sine<1>", in);
  if (op == Op::frexp_fraction) return call_of("fraction_of", in);
  if (op == Op::frexp_exponent) return call_of("exponent_of", in);
  if (has_operator(op, scalar)) return apply_operator(op, in);
  return call_of(formatted("{}{}", math_function(op), scalar == Scalar::f32 ? "f" : ""), in);
}

std::string half_operation(Op op, Scalar scalar, Operands in) {
  if (scalar == Scalar::f16 && op >= Op::add && op <= Op::multiply) return apply_operator(op, in);
  if (scalar == Scalar::f16 && op == Op::fma) return call_of("fused", in);
  for (std::size_t i = 0; i < (op == Op::ldexp ? 1 : in.size()); ++i)
    in[i] = call_of("widen", {in[i]});
  std::string wide = real_operation(op, Scalar::f32, in);
  if (is_comparison(op) || op == Op::frexp_exponent) return wide;
  return cuda_conversion(Scalar::f32, scalar, wide);
}

std::string CudaSyntax::from_bits(Scalar real, Bits bits) const {
  if (is_half(real)) return formatted("{}{{{:#x}}}", name_of(real), bits);
  return formatted("as<{}>({:#x}{})", name_of(real), bits, real == Scalar::f32 ? "u" : "ull");
}

std::string CudaSyntax::function(Op op, Scalar scalar, const Operands& operands) const {
  if (is_half(scalar)) return half_operation(op, scalar, operands);
  if (is_float(scalar)) return real_operation(op, scalar, operands);
  if (op == Op::min || op == Op::max) return cast(scalar, call_of(name_of(op), operands));
  return bit_operation(op, scalar, operands[0]);
}

std::string subgroup_arithmetic(Op op, Scalar scalar, const std::string& value) {
  const Op step = combining_step(op);
  const std::string combine = formatted("[]({0} a, {0} b) {{ return {1}; }}", name_of(scalar),
                                        bare(cuda_arithmetic(step, scalar, {"a", "b"})));
  if (op <= Op::subgroup_xor) return call_of("reduce", {"lanes", value, combine});
  const std::string identity =
      cuda_literal(scalar, encode_integer(scalar, step == Op::add ? 0 : 1));
  return call_of(formatted("scan<{}>", is_inclusive_scan(op)), {"lanes", value, identity, combine});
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
    return call_of(formatted("compare_exchange<{}>", result), {place, operands[1], operands[2]});
  }
  const std::string value =
      op == Op::atomic_sub ? cuda_arithmetic(Op::negate, scalar, {operands[1]}) : operands[1];
  const std::string_view function = adds                        ? "atomicAdd"
                                    : op == Op::atomic_exchange ? "atomicExch"
                                                                : name_of(op);
  if (word == type) return call_of(function, {place, value});
  return formatted("as<{}>({}({}, as<{}>({})))", type, function, place, word, bare(value));
}

}  // namespace

std::string cuda_literal(Scalar scalar, Bits bits) { return CudaSyntax().literal(scalar, bits); }

std::string cuda_arithmetic(Op op, Scalar scalar, const Operands& operands) {
  return CudaSyntax().arithmetic(op, scalar, operands);
}

std::string cuda_conversion(Scalar from, Scalar to, const std::string& value) {
  if (from == to) return value;
  if (is_half(from)) return cuda_conversion(Scalar::f32, to, call_of("widen", {value}));
  if (!is_half(to)) return cast(to, value);
  // An integer goes through a float that holds it exactly wherever the result could show it.
  const Scalar through = to == Scalar::bf16 && bit_width(from) > 16 ? Scalar::f64 : Scalar::f32;
  return call_of(formatted("to_{}", name_of(to)), {is_float(from) ? value : cast(through, value)});
}

std::string cuda_atomic(const Node& node, const std::string& result, Operands operands) {
  const Type& pointer = *node.operands[0]->type;
  const Ordering ordering = ordering_of(node);
  const bool for_grid = pointer.space == Space::storage;
  if (ordering != Ordering::relaxed && for_grid) {
    if (node.op == Op::atomic_load) return call_of("load_ordered", operands);
    if (node.op == Op::atomic_store) return call_of("store_ordered", operands);
  }
  const std::string fenced = formatted("ordered<{}>", for_grid);
  if (releases(ordering)) operands.back() = call_of(fenced, {operands.back()});
  const std::string relaxed = relaxed_atomic(node.op, pointer.element->scalar, result, operands);
  return acquires(ordering) ? call_of(fenced, {relaxed}) : relaxed;
}

std::string cuda_subgroup(Op op, Scalar scalar, const Operands& operands) {
  if (op == Op::subgroup_elect) return "(own_lane() == __ffs(lanes) - 1)";
  const std::string& value = operands[0];
  if (is_subgroup_arithmetic(op)) return subgroup_arithmetic(op, scalar, value);
  const auto move = [&](std::string_view function, const std::string& amount) {
    return call_of(function, {"lanes", value, amount});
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
