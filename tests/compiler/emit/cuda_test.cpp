// What emitted kernels compute is tested by the conformance suite; these test how they read.

#include "compiler/emit/cuda/cuda.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>

#include "compiler/emit/c/names.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/wgsl/front_end.hpp"

namespace weft::emit {
namespace {

using testing::HasSubstr;
using testing::Not;

CudaSource emitted(const std::string& source, const CudaOptions& options = {},
                   const std::string& file = "damp.wgsl") {
  const auto module = wgsl::translate({file, source});
  passes::lower(*module, {.long_arrays = options.long_arrays, .validate = true});
  return cuda(*module, options);
}

// The line number that a C compiler gives the first line that has `text` after a `#line`.
int line_of(const std::string& code, const std::string& text) {
  std::istringstream lines(code.substr(code.find("#line")));
  int number = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.starts_with("#line")) number = std::stoi(line.substr(5)) - 1;
    if (line.find(text) != std::string::npos) return number;
  }
  return -1;
}

const std::string damp = R"(var<storage, read_write> signal: array<f32>;
var<uniform> rate: f32;
fn decay(time: f32) -> f32 {
  return exp(-rate * time);
}
@compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
  let factor = decay(f32(id.x));

  signal[id.x] *= sqrt(factor);
})";

TEST(CudaEmitter, PointsEachStatementAtItsSourceLine) {
  const std::string code = emitted(damp).text;
  EXPECT_THAT(code, HasSubstr("\"damp.wgsl\""));
  EXPECT_EQ(line_of(code, "expf("), 4);
  EXPECT_EQ(line_of(code, "factor_ ="), 7);
  EXPECT_EQ(line_of(code, "sqrtf("), 9);
}

TEST(CudaEmitter, KeepsAFileNameFromBecomingCode) {
  const std::string code = emitted(damp, {}, "a\"\n#error no\\").text;
  EXPECT_THAT(code, HasSubstr("\"a__#error no_\""));
}

TEST(CudaEmitter, ShapesParametersAsAsked) {
  EXPECT_THAT(emitted(damp).text,
              HasSubstr("main_(f32* __restrict__ signal_, u32 signal_length, const f32 rate_)"));
  EXPECT_THAT(emitted("var<uniform> table: array<vec4f, 4>; var<storage, read_write> x: vec4f;"
                      "@compute @workgroup_size(1) fn main() { x = table[u32(x.x)]; }")
                  .text,
              HasSubstr("__grid_constant__"));
  EXPECT_THAT(
      emitted(damp, {.long_arrays = true, .aliased = true, .in_buffer = {false, true}}).text,
      HasSubstr("main_(f32* signal_, u64 signal_length, const f32* rate_)"));
}

TEST(CudaEmitter, FlushesSubnormalsOnlyInRootsThatCannotMeetOne) {
  const auto flushes = [](const std::string& argument) {
    return emitted(
               "var<storage, read_write> x: f32;"
               "@compute @workgroup_size(1) fn main() { x = inverseSqrt(" +
               argument + "); }")
               .text.find(".ftz") != std::string::npos;
  };
  EXPECT_TRUE(flushes("x * x + 0.01"));
  EXPECT_TRUE(flushes("-1 + x"));
  for (const char* argument : {"x", "x + x", "x * 0.01", "x + 0.0", "x * x + 1e-30"}) {
    EXPECT_FALSE(flushes(argument)) << argument;
  }
}

TEST(CudaEmitter, AsksForDynamicMemoryOnlyPastTheStaticLimit) {
  const auto bytes_for = [](const std::string& count) {
    return emitted("var<workgroup> tile: array<f32, " + count +
                   ">; @compute @workgroup_size(64) fn main() { tile[0] = 1; }")
        .dynamic_shared_bytes;
  };
  EXPECT_EQ(bytes_for("12288"), 0);
  EXPECT_EQ(bytes_for("12289"), 49168);
}

TEST(CudaEmitter, LeavesOutThePartsOfThePreludeThatAreNotUsed) {
  EXPECT_THAT(emitted(damp).text, Not(HasSubstr("shuffle")));
}

TEST(CudaEmitter, TracksLanesOnlyWhereSubgroupsMayDiverge) {
  const std::string source = R"(var<storage, read_write> sums: array<u32>;
    @compute @workgroup_size(64) fn main() {
      for (var i = 0u; i < arrayLength(&sums); i++) {
        if i == 3 { continue; }
        sums[i] = subgroupAdd(i);
      }
    })";
  EXPECT_THAT(emitted(source).text, Not(HasSubstr("__activemask")));
  EXPECT_THAT(emitted("diagnostic(off, subgroup_uniformity);" + source).text,
              HasSubstr("__activemask"));
}

TEST(Names, NeverCollide) {
  Names names;
  EXPECT_EQ(names.claim("a"), "a_");
  EXPECT_EQ(names.claim("a_1"), "a_1_");
  EXPECT_EQ(names.claim("a_"), "a_2_");
  EXPECT_EQ(names.claim("a"), "a_3_");
  EXPECT_EQ(names.claim("_MATH__H_"), "MATH_H_");
  EXPECT_EQ(names.claim("_1"), "n1_");
  EXPECT_EQ(names.claim("\u00e9"), "xc3xa9_");
}

}  // namespace
}  // namespace weft::emit
