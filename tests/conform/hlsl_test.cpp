// What emitted HLSL computes is tested under Wine, and through glslang in cli/test_hlsl.py.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "cli/conform/case_file.hpp"
#include "weft/compile.hpp"
#include "weft/error.hpp"

namespace weft::conformance {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string hlsl_of(const std::string& declarations, const std::string& body) {
  return compile_source(declarations + " @compute @workgroup_size(8, 2) fn step() { " + body + " }",
                        Target::hlsl);
}

std::string refusal_of(const std::string& source, const KernelOptions& options = {}) {
  try {
    compile_source(source, Target::hlsl, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Hlsl, EveryKernelCaseIsPrintedOrToldWhatItLacks) {
  int count = 0;
  for (const EmbeddedFile& file : case_files()) {
    for (const KernelCase& one : parse_case_file(file)) {
      const Reflection kernel = reflect_source(one.source, one.options);
      const std::string refusal = refusal_of(one.source, one.options);
      if (kernel.features.atomic_int64 || kernel.features.atomic_f64) {
        EXPECT_THAT(refusal, HasSubstr("HLSL lacks atomic_")) << one.name;
      } else if (kernel.workgroup_bytes > 32 << 10) {
        EXPECT_THAT(refusal, HasSubstr("limit of 32768")) << one.name;
      } else {
        EXPECT_EQ(refusal, "") << one.name;
        ++count;
      }
    }
  }
  EXPECT_GE(count, 150);
}

TEST(Hlsl, BindingsHaveTheRegistersOfTheirNumbers) {
  const std::string text = hlsl_of(R"(
    @group(1) @binding(3) var<storage, read_write> signal: array<f32>;
    @group(0) @binding(0) var<uniform> rate: f32;
    var<storage> noise: array<f32>;
    var<immediate> bias: f32;)",
                                   "signal[0] = noise[0] * rate + bias;");
  EXPECT_THAT(text, HasSubstr("\nRWByteAddressBuffer signal_ : register(u3, space1);"));
  EXPECT_THAT(text, HasSubstr("cbuffer rate_block : register(b0, space0)"));
  EXPECT_THAT(text, HasSubstr("\nByteAddressBuffer noise_ : register(t1, space0);"));
  EXPECT_THAT(text, HasSubstr("cbuffer bias_block : register(b0, space2)"));
}

TEST(Hlsl, KeepsTheUsersNames) {
  const std::string text = hlsl_of(R"(
    struct Body { mass: f32, speed: f32 }
    var<storage, read_write> body: Body;
    fn halved(amount: f32) -> f32 { return amount / 2; })",
                                   "let slower = halved(body.speed); body.speed = slower;");
  EXPECT_THAT(text, HasSubstr("float halved_(float amount_)"));
  EXPECT_THAT(text, HasSubstr("const float slower_ = halved_("));
  EXPECT_THAT(text, HasSubstr("// body.speed"));
  EXPECT_THAT(text, HasSubstr("[numthreads(8, 2, 1)]\nvoid step_()"));
}

TEST(Hlsl, LeavesOutThePartsOfThePreludeThatAreNotUsed) {
  EXPECT_THAT(hlsl_of("var<storage, read_write> x: u32;", "x += 1;"), Not(HasSubstr("typedef")));
  const std::string wide = hlsl_of("var<storage, read_write> x: u64;", "x += 1;");
  EXPECT_THAT(wide, HasSubstr("typedef uint2 u64;"));
  EXPECT_THAT(wide, Not(HasSubstr("double")));
}

TEST(Hlsl, OnlyComputeKernelsAreTaken) {
  EXPECT_THAT(refusal_of("@fragment fn paint() {}"), HasSubstr("not to HLSL"));
}

}  // namespace
}  // namespace weft::conformance
