#include "compiler/emit/spirv/refine.hpp"

#include <cmath>
#include <limits>
#include <span>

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

// A function of `count` f32 that gives an f32. `write` takes a builder and the parameters.
template <class Write>
Function* define(Module& module, const char* name, std::size_t count, const Write& write) {
  const Type* f32 = module.types.scalar(Scalar::f32);
  Function* function = module.new_function();
  *function = {.name = name, .result = f32};
  while (function->parameters.size() < count) {
    function->parameters.push_back(module.new_node(Op::parameter, f32));
  }
  Builder builder(module, &function->body);
  builder.statement(Op::return_, {write(builder, function->parameters)});
  return function;
}

template <class Make>
void return_if(Builder& builder, Term condition, const Make& make) {
  Node* test = builder.statement(Op::if_, {condition});
  builder.inside(test->blocks[0], [&] { builder.statement(Op::return_, {make()}); });
}

Term divide(Builder& builder, std::span<Node* const> operands) {
  const Term a(builder, operands[0]);
  const Term b(builder, operands[1]);
  const auto is_moderate = [](Term x) {
    const Term size = x.apply(Op::abs);
    return (x.real(0x1p-60) < size) & (size < x.real(0x1p60));
  };
  return_if(builder, is_moderate(a) & is_moderate(b),
            [&] { return moderate_quotient(builder, a, b); });
  return any_quotient(builder, a, b);
}

// For a finite operand whose residual does not underflow.
Term moderate_root(Builder& builder, Term x) {
  const Term inverse = x.apply(Op::inverse_sqrt);
  const Term rough = x * inverse;
  return fma(builder, fma(builder, -rough, rough, x), inverse * x.real(0.5), rough);
}

Term root(Builder& builder, std::span<Node* const> operands) {
  const Term x(builder, operands[0]);
  const Term infinity = x.real(std::numeric_limits<double>::infinity());
  return_if(builder, (x.real(0x1p-64) < x) & (x < infinity),
            [&] { return moderate_root(builder, x); });
  const Term scaled = x * x.real(0x1p64);
  return (scaled.equals(x.real(0)) | x.equals(infinity))
      .choose(scaled, moderate_root(builder, scaled) * x.real(0x1p-32));
}

bool is_power_of_two(const Node& node) {
  int exponent = 0;
  return node.is_constant() &&
         std::abs(std::frexp(decode_real(Scalar::f32, node.bits()), &exponent)) == 0.5;
}

}  // namespace

void refine_quotients_and_roots(Module& module) {
  Function* quotients = nullptr;
  Function* roots = nullptr;
  passes::rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    if (node.type->scalar != Scalar::f32) return &node;
    if (node.op == Op::sqrt) {
      if (roots == nullptr) roots = define(module, "root", 1, root);
      return builder.call(roots, node.operands);
    }
    if (node.op != Op::divide || is_power_of_two(*node.operands[1])) return &node;
    if (quotients == nullptr) quotients = define(module, "divide", 2, divide);
    return builder.call(quotients, node.operands);
  });
  for (Function* function : {quotients, roots}) {
    if (function != nullptr) module.functions.insert(module.functions.begin(), function);
  }
}

}  // namespace weft::spirv
