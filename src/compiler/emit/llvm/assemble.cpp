#include <algorithm>

#include "base/format.hpp"
#include "base/rounding.hpp"
#include "compiler/emit/llvm/barriers.hpp"
#include "compiler/emit/llvm/translator.hpp"

namespace weft::simd {
namespace {

using Exit = BasicBlock::Exit;

// Without barriers, each gang runs to its end, and all use the same memory.
constexpr std::string_view in_turn = R"(gang_start:
  %gang = phi i32 [0, %group_start], [%next_gang, %gang_end]
  br label %b0
gang_end:
  %next_gang = add nuw nsw i32 %gang, 1
  %more_gangs = icmp ult i32 %next_gang, {0}
  br i1 %more_gangs, label %gang_start, label %group_end
)";

// In each round, every gang runs from where it stopped to its next barrier. That place is the first
// word of its memory: one more than the block's number, or 0 once it has finished.
constexpr std::string_view in_rounds = R"(gang_start:
  %gang = phi i32 [0, %group_start], [%next_gang, %gang_end], [0, %round_end]
  %own = phi ptr [%first_own, %group_start], [%next_own, %gang_end], [%first_own, %round_end]
  %fresh = phi i1 [true, %group_start], [%fresh, %gang_end], [false, %round_end]
  %earlier = phi i32 [0, %group_start], [%waiting, %gang_end], [0, %round_end]
  br i1 %fresh, label %b0, label %resume
resume:
  %place = load i32, ptr %own
  switch i32 %place, label %gang_end [{2}]
gang_end:
  %stop = phi i32 [0, %resume]{3}
  store i32 %stop, ptr %own
  %waiting = or i32 %earlier, %stop
  %next_own = getelementptr i8, ptr %own, i64 {1}
  %next_gang = add nuw nsw i32 %gang, 1
  %more_gangs = icmp ult i32 %next_gang, {0}
  br i1 %more_gangs, label %gang_start, label %round_end
round_end:
  %finished = icmp eq i32 %waiting, 0
  br i1 %finished, label %group_end, label %gang_start
)";

constexpr std::string_view function = R"({0}
define void @weft_main(ptr noalias %bindings, ptr noalias align 64 %scratch, ptr noalias %groups,
                       i32 %first_x, i32 %end_x, i32 %y, i32 %z) #0 {{
entry:
{1}  br label %group_start
group_start:
  %x = phi i32 [%first_x, %entry], [%next_x, %group_end]
  br label %gang_start
{2}group_end:
  %next_x = add nuw i32 %x, 1
  %more_groups = icmp ult i32 %next_x, %end_x
  br i1 %more_groups, label %group_start, label %exit
exit:
  ret void
}}

attributes #0 = {{ nounwind "no-builtins" "no-jump-tables"="true" "probe-stack"="inline-asm" {3} }}
!0 = !{{}}
!1 = !{{!"branch_weights", i32 1000, i32 1}}
)";

std::string allocations(const Code& code) {
  std::vector<bool> used(code.slots.size());
  std::string text;
  for (const BasicBlock& block : code.blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.kind < Instruction::Kind::load || used[instruction.slot]) continue;
      used[instruction.slot] = true;
      text +=
          formatted("  %s{} = alloca {}\n", instruction.slot, code.slots[instruction.slot].text());
    }
  }
  return text;
}

}  // namespace

emit::LlvmSource assemble(const Plan& plan, Code& code, Workspace& workspace) {
  code.prune();
  code.sink_into_rare_blocks();
  const bool has_barriers = std::ranges::count(code.blocks, Exit::barrier, &BasicBlock::exit) != 0;
  if (has_barriers) save_across_barriers(code, workspace);

  std::string body, cases, stops;
  for (Label label = 0; label < code.blocks.size(); ++label) {
    const BasicBlock& block = code.blocks[label];
    if (!block.reached) continue;
    body += formatted("b{}:\n", label);
    for (const Instruction& instruction : block.instructions) {
      body += instruction.result == 0 ? "  " : formatted("  %v{} = ", instruction.result);
      body.append(instruction.text).push_back('\n');
    }
    if (block.exit == Exit::branch) continue;
    body += "  br label %gang_end\n";
    const Label place = block.exit == Exit::barrier ? block.successors[0] + 1 : 0;
    stops += formatted(", [{}, %b{}]", place, label);
    if (place != 0) cases += formatted(" i32 {}, label %b{}", place, place - 1);
  }

  constexpr std::uint64_t line = 64;
  const std::uint64_t shared = round_up(workspace.shared_bytes, line);
  const std::uint64_t own = round_up(workspace.own_bytes, line);
  const std::string start = allocations(code) + workspace.prologue +
                            formatted("  %{} = getelementptr i8, ptr %scratch, i64 {}\n",
                                      has_barriers ? "first_own" : "own", shared);
  body += has_barriers ? formatted(in_rounds, plan.gangs(), own, cases, stops)
                       : formatted(in_turn, plan.gangs());
  return {.text = formatted(function, workspace.definitions, start, body,
                            plan.options.target.attributes),
          .scratch_bytes = shared + own * (has_barriers ? plan.gangs() : 1),
          .group_cost = code.size() * plan.gangs()};
}

}  // namespace weft::simd
