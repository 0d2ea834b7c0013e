#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "compiler/emit/spirv/refine.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/interpreter.hpp"

namespace weft::spirv {
namespace {

using Pair = std::array<float, 2>;

constexpr const char* source = R"(
  var<storage, read_write> pairs: array<vec2f>;
  @compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    let pair = pairs[id.x];
    pairs[id.x] = vec2(pair.x / pair.y, sqrt(pair.x));
  })";

bool same(float a, float b) {
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

// Runs the refined kernel on a device whose own quotients and roots are `error` times the truth.
void expect_exact(const std::vector<Pair>& pairs, double error) {
  auto module = wgsl::translate({"k.wgsl", source});
  passes::lower(*module, {});
  refine_quotients_and_roots(*module);
  passes::rewrite(*module, [&](ir::Builder& builder, ir::Node& node) -> ir::Node* {
    if (node.op != ir::Op::divide && node.op != ir::Op::inverse_sqrt) return &node;
    const ir::Term exact(builder, builder.op(node.op, node.operands));
    return exact * exact.real(error);
  });
  std::vector<Pair> results = pairs;
  const std::span<std::byte> bindings[] = {std::as_writable_bytes(std::span(results))};
  interpreter::Program(std::move(module))
      .run(bindings, {static_cast<std::uint32_t>(pairs.size() / 64 + 1), 1, 1});
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto [a, b] = pairs[i];
    ASSERT_TRUE(same(results[i][0], a / b)) << a << " / " << b << " gave " << results[i][0];
    ASSERT_TRUE(same(results[i][1], std::sqrt(a))) << "sqrt " << a << " gave " << results[i][1];
  }
}

TEST(SpirvRefinement, CorrectsQuotientsAndRootsThatAreOff) {
  std::mt19937 generator(1);
  std::vector<Pair> pairs;
  while (pairs.size() < 20000) {
    const auto any = [&] { return std::bit_cast<float>(static_cast<std::uint32_t>(generator())); };
    const Pair pair{any(), any()};
    if (std::isnormal(pair[0]) && std::isnormal(pair[1]) && std::isnormal(pair[0] / pair[1])) {
      pairs.push_back(pair);
    }
  }
  expect_exact(pairs, 1 + 0x1p-23);
  expect_exact(pairs, 1 - 0x1p-23);
}

TEST(SpirvRefinement, KeepsSpecialAndExtremeValues) {
  using Limits = std::numeric_limits<float>;
  std::vector<float> edges;
  for (const float size : {0.0F, Limits::denorm_min(), Limits::min(), 0x1p-60F, 1.0F, 3.0F, 0x1p60F,
                           Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    edges.insert(edges.end(), {size, -size});
  }
  std::vector<Pair> pairs;
  for (const float a : edges) {
    for (const float b : edges) pairs.push_back({a, b});
  }
  expect_exact(pairs, 1);
}

TEST(SpirvFusion, KeepsSignsAndFusesOnlyProductsThatNothingElseUses) {
  auto module = wgsl::translate({"k.wgsl", R"(
    var<storage, read_write> a: array<f32, 4>;
    @compute @workgroup_size(1) fn main() {
      let shared_product = a[0] * a[0];
      a = array(a[0] * a[0] - 1, 1 - a[0] * a[0], shared_product - 1, shared_product);
    })"});
  passes::lower(*module, {});
  passes::fuse_products(*module);
  std::array<float, 4> values{1 + 0x1p-12F};
  const std::span<std::byte> bindings[] = {std::as_writable_bytes(std::span(values))};
  interpreter::Program(std::move(module)).run(bindings, {1, 1, 1});
  const float exact = 0x1p-11F + 0x1p-24F;
  EXPECT_EQ(values, (std::array{exact, -exact, 0x1p-11F, 1 + 0x1p-11F}));
}

}  // namespace
}  // namespace weft::spirv
