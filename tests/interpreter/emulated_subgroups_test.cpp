#include <gtest/gtest.h>

#include <random>
#include <string>

#include "base/format.hpp"
#include "compiler/ir/validate.hpp"
#include "compiler/passes/emulate_subgroups.hpp"
#include "compiler/passes/lower.hpp"
#include "compiler/wgsl/front_end.hpp"
#include "interpreter/kernel_run.hpp"

namespace weft::interpreter {
namespace {

// Statements that mix subgroup operations into `x`, under control flow that depends on it.
class RandomFlow {
 public:
  explicit RandomFlow(std::uint32_t seed) : random_(seed) {}

  std::string block(int depth, bool in_loop, const std::string& leave) {
    std::string text;
    for (auto count = 1 + below(3); count > 0; --count) text += statement(depth, in_loop, leave);
    return text;
  }

  bool may_call = false;

 private:
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }

  std::string condition() {
    if (below(4) == 0) return formatted("src[0] > {}u", below(2));
    const auto shift = below(8);
    return formatted("(x >> {}u) % {}u == 0u", shift, 2 + below(3));
  }

  std::string statement(int depth, bool in_loop, const std::string& leave) {
    static const char* const values[] = {"subgroupAdd(x)",
                                         "subgroupExclusiveAdd(x)",
                                         "u32(subgroupInclusiveMul(u64(x) | 1) >> 20)",
                                         "u32(subgroupMax(i8(x)))",
                                         "u32(subgroupMin(f32(x % 99u)))",
                                         "subgroupBallot(x % 3u == 0u).x",
                                         "subgroupBroadcastFirst(x)",
                                         "subgroupShuffleXor(x, 1u)",
                                         "u32(subgroupElect())",
                                         "u32(subgroupAll(x % 7u != 0u))",
                                         "array(3u, x, 5u)[x % 4u]"};
    const auto nested = [&](bool loops) { return block(depth - 1, loops, leave); };
    const std::string test = condition();
    switch (depth == 0 ? below(3) : below(8)) {
      case 0: return formatted("x = x * 31u + {};\n", values[below(std::size(values))]);
      case 1: return may_call ? "x += helper(x);\n" : "x += subgroupXor(x);\n";
      case 2: {
        const std::string jumps[] = {leave, "break;", "continue;"};
        return formatted("if {} {{ {} }}\n", test, jumps[in_loop ? below(3) : 0]);
      }
      case 3:
      case 4: {
        const std::string first = nested(in_loop);
        return formatted("if {} {{ {} }} else {{ {} }}\n", test, first, nested(in_loop));
      }
      case 5: {
        const std::string first = nested(in_loop);
        return formatted("switch x % 3u {{ case 1u: {{ {} }} default: {{ {} }} }}\n", first,
                         nested(in_loop));
      }
      default:
        return formatted("for (var i = 0u; i < 2u + u32({}); i++) {{ {} }}\n", test, nested(true));
    }
  }

  std::mt19937 random_;
};

std::string random_source(std::uint32_t seed, std::uint32_t invocations) {
  RandomFlow flow(seed);
  const std::string helper =
      formatted("fn helper(start: u32) -> u32 {{ var x = start; {} return x; }}",
                flow.block(2, false, "return x + 1u;"));
  flow.may_call = true;
  const std::string body = formatted("var x = me * 2654435761u + src[0]; {} dst[me] = x;",
                                     flow.block(3, false, "dst[me] = ~x; return;"));
  return "diagnostic(off, subgroup_uniformity);" + kernel_source(invocations, body, helper);
}

TEST(EmulatedSubgroups, AgreeWithRealOnesUnderAnyControlFlowAndHaveNoRace) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const std::uint32_t width = 4U << seed % 4;
    const std::uint32_t invocations = 2 * width + seed % 3;
    const std::string source = random_source(seed, invocations);
    SCOPED_TRACE(source);
    const auto emulated = [&] {
      auto module = wgsl::translate({.file = "test.wgsl", .text = source});
      passes::lower(*module, {});
      passes::emulate_subgroups(*module, width);
      ir::validate(*module);
      ir::walk(*module, [](const ir::Node& node) {
        EXPECT_NE(ir::family_of(node.op), ir::Family::subgroup);
      });
      return Program(std::move(module), {.strict = true});
    };
    Words src{1};
    Words dst(invocations);
    const std::span<std::byte> bindings[] = {bytes_of(src), bytes_of(dst)};
    ASSERT_NO_THROW(emulated().run(bindings, {1, 1, 1}));
    ASSERT_EQ(dst, TestKernel(source, {.subgroup_size = width}).output(invocations, src));
  }
}

}  // namespace
}  // namespace weft::interpreter
