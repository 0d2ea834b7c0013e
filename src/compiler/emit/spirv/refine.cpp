#include "compiler/emit/spirv/refine.hpp"

#include <cmath>
#include <limits>

#include "compiler/ir/term.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::spirv {
namespace {

using namespace ir;

constexpr std::uint32_t fraction_bits = 23;
constexpr std::uint32_t exponent_mask = 0x7f800000;
constexpr std::uint32_t bits_of_one = 0x3f800000;

Term fma(Builder& builder, Term a, Term b, Term c) {
  return a.with(builder.op(Op::fma, {a, b, c}));
}

Term bitcast(Builder& builder, Term value, Scalar to) {
  return value.with(builder.bitcast(value, builder.types().scalar(to)));
}

// For operands whose quotient and residual neither overflow nor underflow.
Term moderate_quotient(Builder& builder, Term a, Term b) {
  const Term rough = b.real(1) / b;
  const Term reciprocal = fma(builder, fma(builder, -b, rough, b.real(1)), rough, rough);
  const Term quotient = a * reciprocal;
  return fma(builder, fma(builder, -b, quotient, a), reciprocal, quotient);
}

// Divides the fractions, and subtracts the exponents.
Term any_quotient(Builder& builder, Term a, Term b) {
  const auto u32 = [&](std::uint32_t value) { return a.with(builder.u32(value)); };
  const auto bits = [&](Term x) { return bitcast(builder, x, Scalar::u32); };
  const auto exponent = [&](Term x) {
    return (bits(x) & u32(exponent_mask)) >> u32(fraction_bits);
  };
  const auto fraction = [&](Term x) {
    return bitcast(builder, (bits(x) & u32(~exponent_mask)) | u32(bits_of_one), Scalar::f32);
  };
  const auto is_normal = [&](Term biased) { return biased - u32(1) < u32(254); };
  const Term quotient = moderate_quotient(builder, fraction(a), fraction(b));
  const Term shift = exponent(a) - exponent(b);
  const Term scaled = bitcast(builder, bits(quotient) + (shift << u32(fraction_bits)), Scalar::f32);
  const Term all_normal =
      is_normal(exponent(a)) & is_normal(exponent(b)) & is_normal(exponent(quotient) + shift);
  return all_normal.choose(scaled, a / b);
}

Function* define_division(Module& module) {
  const Type* f32 = module.types.scalar(Scalar::f32);
  Function* function = module.new_function();
  *function = {
      .name = "divide",
      .parameters = {module.new_node(Op::parameter, f32), module.new_node(Op::parameter, f32)},
      .result = f32};
  Builder builder(module, &function->body);
  const Term a(builder, function->parameters[0]);
  const Term b(builder, function->parameters[1]);
  const auto is_moderate = [](Term x) {
    const Term size = x.apply(Op::abs);
    return (x.real(0x1p-60) < size) & (size < x.real(0x1p60));
  };
  Node* test = builder.statement(Op::if_, {is_moderate(a) & is_moderate(b)});
  builder.inside(test->blocks[0],
                 [&] { builder.statement(Op::return_, {moderate_quotient(builder, a, b)}); });
  builder.statement(Op::return_, {any_quotient(builder, a, b)});
  return function;
}

// A small operand is scaled up first, or its residual would underflow.
Term root(Builder& builder, Term operand) {
  const Term is_small = operand < operand.real(0x1p-64);
  const Term x = operand * is_small.choose(operand.real(0x1p64), operand.real(1));
  const Term inverse = x.apply(Op::inverse_sqrt);
  const Term rough = x * inverse;
  const Term refined = fma(builder, fma(builder, -rough, rough, x), inverse * x.real(0.5), rough);
  const Term is_own_root =
      x.equals(x.real(0)) | x.equals(x.real(std::numeric_limits<double>::infinity()));
  return is_own_root.choose(x, refined * is_small.choose(x.real(0x1p-32), x.real(1)));
}

bool is_power_of_two(const Node& node) {
  int exponent = 0;
  return node.is_constant() &&
         std::abs(std::frexp(decode_real(Scalar::f32, node.bits()), &exponent)) == 0.5;
}

}  // namespace

void refine_quotients_and_roots(Module& module) {
  Function* division = nullptr;
  passes::rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    if (node.type->scalar != Scalar::f32) return &node;
    if (node.op == Op::sqrt) return root(builder, {builder, node.operands[0]});
    if (node.op != Op::divide || is_power_of_two(*node.operands[1])) return &node;
    if (division == nullptr) division = define_division(module);
    return builder.call(division, node.operands);
  });
  if (division != nullptr) module.functions.insert(module.functions.begin(), division);
}

}  // namespace weft::spirv
