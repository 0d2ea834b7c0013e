#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/dump.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/math/portable_math.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/interpreter.hpp"
#include "math/sweep.hpp"
#include "support/spirv.hpp"

namespace weft::passes {
namespace {

using ir::Op;
using Floats = std::vector<float>;

// A kernel that sets `values[0]` to `expression`, where `x` and `y` are the first two as a `T`.
std::unique_ptr<ir::Module> kernel(std::string_view type, std::string_view expression) {
  constexpr const char* pattern = R"(
    enable f16;
    alias T = {};
    var<storage, read_write> values: array<f32>;
    @compute @workgroup_size(1) fn main() {{
      let x = T(values[0]);
      let y = T(values[1]);
      values[0] = f32({});
    }})";
  return wgsl::translate({"k.wgsl", formatted(pattern, type, expression)});
}

std::unique_ptr<ir::Module> linked(std::unique_ptr<ir::Module> module,
                                   const PortableMathOptions& options = {}) {
  use_portable_math(*module, options);
  ir::validate(*module);
  return module;
}

float run(const interpreter::Program& program, float x, float y) {
  Floats values{x, y};
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(values));
  program.run({&bytes, 1}, {1, 1, 1});
  return values[0];
}

interpreter::Program program(std::string_view type, std::string_view expression) {
  return interpreter::Program(linked(kernel(type, expression)));
}

bool has(const ir::Module& module, Op op) {
  bool found = false;
  walk(module, [&](const ir::Node& node) { found = found || node.op == op; });
  return found;
}

TEST(MathLinking, LeavesAModuleWithoutSuchFunctionsAlone) {
  constexpr const char* expression = "(vec2(x, y) * sqrt(x)).y + f32(i32(x) % i32(y))";
  EXPECT_EQ(ir::dump(*linked(kernel("f32", expression))), ir::dump(*kernel("f32", expression)));
}

TEST(MathLinking, AddsOnlyWhatIsUsedAndOnlyOnce) {
  const auto module = linked(kernel("f32", "exp(x) + exp(y) + f32(exp(f16(x)))"));
  const auto copies = [&](const std::string& name) {
    return std::ranges::count(module->functions, name, &ir::Function::name);
  };
  EXPECT_EQ(copies("exp_f32"), 1);
  EXPECT_EQ(copies("exp_f64"), 0);
  EXPECT_EQ(copies("log_f32"), 0);
  EXPECT_EQ(module->entry().name, "main");
}

TEST(MathLinking, GivesCallsTheirOwnLineAndTheLibraryNone) {
  const auto module = linked(kernel("f32", "sin(x)"));
  for (const ir::Function* function : module->functions) {
    ir::walk(function->body, [&](const ir::Node& node) {
      if (node.op == Op::call) {
        EXPECT_EQ(node.location.line, function == &module->entry() ? 8U : 0U);
      }
    });
  }
}

TEST(MathLinking, CanReplaceOnlyWhatGlslLacks) {
  const PortableMathOptions options{.replaces = missing_from_glsl};
  const auto singles = linked(kernel("f32", "sin(x) + erf(x)"), options);
  EXPECT_TRUE(has(*singles, Op::sin));
  EXPECT_FALSE(has(*singles, Op::erf));
  EXPECT_FALSE(has(*linked(kernel("f64", "sin(x)"), options), Op::sin));
}

TEST(MathLinking, ReplacesEachComponentOfAVector) {
  constexpr const char* expression = "dot(pow(vec2(x, y), vec2(y, x)), vec2f(100, 1))";
  EXPECT_FALSE(has(*linked(kernel("f32", expression)), Op::pow));
  EXPECT_EQ(run(program("f32", expression), 2, 3), 809);
}

TEST(MathLinking, TakesHalfFloatsThroughF32) {
  EXPECT_EQ(run(program("f16", "exp(x)"), 1, 0), 2.71875F);
  EXPECT_EQ(run(program("bf16", "log(x)"), 2, 0), 0.69140625F);
  EXPECT_EQ(run(program("f16", "frexp(x).exp"), 0x1p-24F, 0), -23);
  EXPECT_EQ(run(program("f16", "ldexp(x, i32(y))"), 3, -25), 0x1p-23F);
  EXPECT_EQ(run(program("bf16", "x % y"), -0x1p100F, 3), -1);
}

TEST(MathLinking, MakesValidSpirvForEveryTypeAndNeedsNoWideTypeForF32) {
  std::string sum = "x";
  for (const test::MathFunction& function : test::library_functions()) {
    sum += " + " + function.expression;
  }
  for (const std::string_view type : {"f16", "bf16", "f32", "f64"}) {
    for (const auto form : {emit::SpirvArguments::descriptors, emit::SpirvArguments::addresses}) {
      EXPECT_EQ(spirv_faults(emit::spirv(*kernel(type, sum), {.arguments = form}).words), "")
          << type;
    }
  }
  EXPECT_THAT(spirv_text(emit::spirv(*linked(kernel("f32", sum))).words),
              testing::Not(testing::ContainsRegex("Int64|Float64")));
}

TEST(PortableResults, WholePowersRootsAndLogarithmsAreExact) {
  for (const char* type : {"f32", "f64"}) {
    // Each subtracts in `T`, so that an error in an f64 is not rounded away.
    const auto power = program(type, "pow(x, y) - round(pow(x, y))");
    const auto root = program(type, "cbrt(x * x * x) - x");
    const auto decimal = program(type, "log10(x) - y");
    const auto binary = program(type, "abs(log2(x) - y) + abs(exp2(y) - x)");
    for (int i = 1; i <= 255; ++i) {
      const auto x = static_cast<float>(i);
      for (const float y : {1.0F, 2.0F, 3.0F}) EXPECT_EQ(run(power, x, y), 0) << x << " ^ " << y;
      EXPECT_EQ(run(root, x, 0), 0) << x;
      EXPECT_EQ(run(binary, std::ldexp(1.0F, i - 128), x - 128), 0) << x;
      if (i <= 10) {
        EXPECT_EQ(run(decimal, static_cast<float>(std::pow(10, i)), x), 0) << x;
      }
    }
  }
}

}  // namespace
}  // namespace weft::passes
