#include "compiler/emit/msl/scalars.hpp"

#include <cmath>
#include <iterator>

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/ir/ordering.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::msl {

using namespace ir;
using emit::bare;
using emit::call_of;
using emit::Operands;

namespace {

std::string_view integer_function(Op op) {
  if (op == Op::count_one_bits) return "popcount";
  if (op == Op::count_leading_zeros) return "clz";
  return op == Op::reverse_bits ? "reverse_bits" : name_of(op);
}

std::string relaxed_call(Op op, Operands operands) {
  static constexpr std::string_view names[] = {"load",      "store",     "fetch_add", "fetch_sub",
                                               "fetch_max", "fetch_min", "fetch_and", "fetch_or",
                                               "fetch_xor", "exchange"};
  operands.emplace_back("metal::memory_order_relaxed");
  const std::string_view name = names[static_cast<int>(op) - static_cast<int>(Op::atomic_load)];
  return call_of(formatted("metal::atomic_{}_explicit", name), operands);
}

std::string real_atomic(const Node& node, std::string_view space, Operands operands) {
  if (node.op == Op::atomic_add || node.op == Op::atomic_sub) {
    if (node.operands[0]->type->space == Space::storage) {
      operands[0] = formatted("({}metal::atomic_float*){}", space, operands[0]);
      return relaxed_call(node.op, operands);
    }
    if (node.op == Op::atomic_sub) operands[1] = "-" + operands[1];
    return call_of("atomic_add_real", operands);
  }
  if (node.op != Op::atomic_load) operands[1] = call_of("as_type<u32>", {operands[1]});
  const std::string bits = relaxed_call(node.op, operands);
  return node.op == Op::atomic_store ? bits : call_of("as_type<f32>", {bits});
}

}  // namespace

std::string Scalars::from_bits(Scalar real, Bits bits) const {
  if (real == Scalar::bf16) return formatted("bf16({:#x})", bits);
  const double value = decode_real(real, bits);
  if (real == Scalar::f16) return cast(real, literal(Scalar::f32, encode_real(Scalar::f32, value)));
  if (std::isinf(value)) return value < 0 ? "(-INFINITY)" : "INFINITY";
  return formatted("as_type<f32>({:#x}u)", bits);
}

std::string Scalars::function(Op op, Scalar scalar, const Operands& operands) const {
  if (is_integer(scalar)) return call_of(formatted("metal::{}", integer_function(op)), operands);
  if (emit::has_operator(op, scalar)) return emit::apply_operator(op, operands);
  if (op == Op::frexp_fraction) return call_of("fraction_of", operands);
  if (op == Op::frexp_exponent) return call_of("exponent_of", operands);
  // The namespaces have only the functions whose results can differ between them.
  const bool has_choice = op == Op::remainder || op == Op::sqrt || op == Op::inverse_sqrt ||
                          (op >= Op::exp && op <= Op::atanh);
  const std::string_view choice = !has_choice ? "" : fast_math_ ? "fast::" : "precise::";
  return call_of(formatted("metal::{}{}", choice, emit::math_function(op)), operands);
}

std::string atomic_type(const Type& type) {
  return type.scalar == Scalar::i32 ? "metal::atomic_int" : "metal::atomic_uint";
}

std::string atomic(const Node& node, std::string_view result, std::string_view space,
                   Operands operands) {
  const Type& pointer = *node.operands[0]->type;
  const Ordering ordering = ordering_of(node);
  const std::string_view fenced =
      pointer.space == Space::storage ? "ordered_in_device" : "ordered_in_threadgroup";
  operands[0] = "&" + operands[0];
  if (releases(ordering)) operands.back() = call_of(fenced, {operands.back()});
  const std::string relaxed = node.op == Op::atomic_compare_exchange
                                  ? call_of(formatted("compare_exchange<{}>", result), operands)
                              : is_float(pointer.element->scalar)
                                  ? real_atomic(node, space, operands)
                                  : relaxed_call(node.op, operands);
  return acquires(ordering) ? call_of(fenced, {relaxed}) : relaxed;
}

std::string subgroup(Op op, Operands operands) {
  // clang-format off
  static constexpr std::string_view names[] = {
      "simd_sum", "simd_product", "simd_min", "simd_max", "simd_and", "simd_or", "simd_xor",
      "simd_prefix_exclusive_sum", "simd_prefix_inclusive_sum",
      "simd_prefix_exclusive_product", "simd_prefix_inclusive_product",
      "simd_all", "simd_any", "simd_ballot", "simd_is_first",
      "simd_broadcast", "simd_broadcast_first",
      "simd_shuffle", "simd_shuffle_xor", "simd_shuffle_up", "simd_shuffle_down",
      "quad_broadcast", "quad_shuffle_xor", "quad_shuffle_xor", "quad_shuffle_xor"};
  // clang-format on
  static_assert(std::size(names) == op_count - static_cast<std::size_t>(Op::subgroup_add));
  if (op == Op::subgroup_ballot) return call_of("ballot", operands);
  const int number = static_cast<int>(op);
  if (op >= Op::quad_swap_x) {
    operands.push_back(formatted("{}", number - static_cast<int>(Op::quad_broadcast)));
  }
  if (operands.size() == 2) operands[1] = formatted("u16({})", bare(operands[1]));
  return call_of(formatted("metal::{}", names[number - static_cast<int>(Op::subgroup_add)]),
                 operands);
}

std::string barrier(Op op) {
  return formatted("metal::threadgroup_barrier(metal::mem_flags::mem_{})",
                   op == Op::workgroup_barrier ? "threadgroup"
                   : op == Op::storage_barrier ? "device"
                                               : "texture");
}

}  // namespace weft::msl
