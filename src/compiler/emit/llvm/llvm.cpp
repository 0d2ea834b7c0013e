#include "compiler/emit/llvm/llvm.hpp"

#include <algorithm>
#include <bit>

#include "compiler/emit/llvm/translator.hpp"
#include "compiler/math/portable_math.hpp"
#include "compiler/passes/lower.hpp"

namespace weft::emit {
namespace {

// A chain of variables that feed each other can take an attempt for each link.
constexpr int hopeful_attempts = 12;

// Two registers to a value halve the scalar work, and give the processor two chains to overlap.
// That pays while a kernel is small enough for the registers to go round, and sooner if it makes
// one gang.
std::uint32_t gang_width(const ir::Module& module, const simd::Survey& survey,
                         std::uint32_t lanes) {
  constexpr std::uint64_t small_weight = 1000, few_leaves = 8;
  constexpr std::uint32_t most_lanes = 16;
  const simd::Summary& kernel = survey.summary(module.entry().body);
  if (kernel.subgroups) return lanes;
  const bool is_small = module.invocations() == 2 * lanes
                            ? kernel.leaves <= 2 * few_leaves
                            : kernel.weight <= small_weight && kernel.leaves <= few_leaves;
  const std::uint32_t widest = std::min(is_small ? 2 * lanes : lanes, most_lanes);
  // A gang that spans rows of the workgroup would lose the patterns of its addresses.
  const std::uint32_t divisor = 1U << std::countr_zero(module.workgroup_size[0]);
  if (divisor >= std::min(lanes, 8U)) return std::min(widest, divisor);
  return std::min(lanes, std::bit_ceil(module.invocations()));
}

}  // namespace

LlvmSource llvm(ir::Module& module, const LlvmOptions& options) {
  passes::lower(module, {.long_arrays = options.long_arrays,
                         .unchecked = options.unchecked,
                         .subgroup_size = options.target.lanes,
                         .tiles = {.lanes = options.target.lanes}});
  const std::size_t own_functions = module.functions.size();
  passes::use_portable_math(module);
  const simd::Survey survey(module);
  const auto library = std::span(module.functions).first(module.functions.size() - own_functions);
  const simd::Plan plan{module,
                        options,
                        survey,
                        {library.begin(), library.end()},
                        gang_width(module, survey, options.target.lanes)};
  simd::Findings findings;
  for (int attempt = 0;; ++attempt) {
    findings.changed = false;
    findings.gives_up = attempt >= hopeful_attempts;
    simd::Translator translator(plan, findings);
    if (findings.changed) continue;
    LlvmSource source = simd::assemble(plan, translator.gang.code, translator.workspace);
    simd::require_scratch(source.scratch_bytes);
    if (translator.has_loops) source.group_cost = 0;
    return source;
  }
}

}  // namespace weft::emit
