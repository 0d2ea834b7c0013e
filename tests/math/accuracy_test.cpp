#include <gtest/gtest.h>

#include <limits>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/math/library.hpp"
#include "compiler/math/portable_math.hpp"
#include "compiler/passes/rewrite.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/interpreter.hpp"
#include "math/sweep.hpp"

// Runs the library on the interpreter, made to imitate each liberty that a Vulkan device may take.

namespace weft::test {
namespace {

using namespace ir;

struct Arithmetic {
  const char* name;
  bool fuses;
  bool is_rough;  ///< Flushes subnormals, and gives quotients and roots up to 2.5 ULP off.
};

constexpr Arithmetic arithmetics[] = {{"fused", true, false},
                                      {"unfused", false, false},
                                      {"rough_fused", true, true},
                                      {"rough_unfused", false, true}};

Node* unfuse(Builder& builder, Node& node) {
  if (node.op != Op::fma) return &node;
  const Term first(builder, node.operands[0]);
  return first * first.with(node.operands[1]) + first.with(node.operands[2]);
}

Term is_below_normal(Term x) {
  return x.apply(Op::abs) < x.real(x.type().scalar == Scalar::f32 ? 0x1p-126 : 0x1p-1022);
}

Term flushed(Term x) { return is_below_normal(x).choose(x * x.real(0), x); }

// Moves a normal number two floats up or down, as one of its own bits says.
Term disturbed(Builder& builder, Term x) {
  const Type* word = builder.types().scalar(integer_of(bit_width(x.type().scalar), false));
  const Term bits = x.with(builder.bitcast(x, word));
  const Term moved = bits + (bits & bits.integer(4)) - bits.integer(2);
  const Term is_finite = x.apply(Op::abs) < x.real(std::numeric_limits<double>::infinity());
  return is_below_normal(x).choose(x,
                                   is_finite.choose(x.with(builder.bitcast(moved, &x.type())), x));
}

Node* roughen(Builder& builder, Node& node) {
  if (family_of(node.op) != Family::componentwise || node.op == Op::select ||
      !is_float(node.operands[0]->type->scalar)) {
    return &node;
  }
  std::vector<Node*> operands = node.operands;
  for (Node*& operand : operands) operand = flushed({builder, operand});
  const Term result(builder, builder.op(node.op, std::move(operands)));
  if (!is_float(node.type->scalar)) return result;
  const bool is_approximate = node.op == Op::divide || node.op == Op::sqrt;
  return flushed(is_approximate ? disturbed(builder, result) : result);
}

KernelRunner linked_runner(const Arithmetic& arithmetic) {
  return [=](const std::string& source, std::span<std::byte> values, std::size_t count) {
    auto module = wgsl::translate({"sweep.wgsl", source});
    passes::use_portable_math(*module);
    validate(*module);
    walk(*module, [](const Node& node) {
      EXPECT_FALSE(math::has_function(node.op) && is_float(node.operands[0]->type->scalar))
          << name_of(node.op) << " is left";
    });
    if (!arithmetic.fuses) passes::rewrite(*module, unfuse);
    if (arithmetic.is_rough) passes::rewrite(*module, roughen);
    const auto groups = static_cast<std::uint32_t>(count / sweep_group_size + 1);
    interpreter::Program(std::move(module), {.strict = true}).run({&values, 1}, {groups, 1, 1});
  };
}

template <class T>
void expect_accurate(const MathFunction& function) {
  const Sweep<T> sweep(function);
  for (const Arithmetic& arithmetic : arithmetics) {
    const WorstError worst = sweep.measure(linked_runner(arithmetic));
    EXPECT_LE(worst.ulp, function.allowed_ulp) << arithmetic.name << ": " << worst.where;
    testing::Test::RecordProperty(arithmetic.name, formatted("{:.2f}", worst.ulp));
  }
}

class PortableFunction : public testing::TestWithParam<std::size_t> {
 protected:
  static const MathFunction& function() { return library_functions()[GetParam()]; }
};

INSTANTIATE_TEST_SUITE_P(Each, PortableFunction,
                         testing::Range<std::size_t>(0, library_functions().size()),
                         [](const auto& info) { return library_functions()[info.param].name; });

TEST_P(PortableFunction, IsAccurateInF32) { expect_accurate<float>(function()); }

TEST_P(PortableFunction, IsAccurateInF64) {
  if (std::numeric_limits<long double>::digits < 64) GTEST_SKIP() << "long double is too short";
  expect_accurate<double>(function());
}

}  // namespace
}  // namespace weft::test
