#include "compiler/emit/c/loop_clauses.hpp"

#include <algorithm>
#include <unordered_set>

#include "compiler/ir/branches.hpp"

namespace weft::emit {

using namespace ir;

namespace {

// A value that is used twice is written twice, so an expression can double with each step.
constexpr std::ptrdiff_t most_steps = 6;

// Nothing but the invocation's own stores can change what such a node gives.
bool only_computes(const Node* node) {
  if (node->op != Op::load) return is_pure(node->op);
  const Space space = node->operands[0]->type->space;
  return node->guard == nullptr && space != Space::workgroup && space != Space::storage;
}

}  // namespace

std::optional<LoopTest> find_loop_test(const Node& loop) {
  const Block& body = loop.blocks[0];
  const auto place = std::ranges::find_if_not(body, only_computes);
  if (place == body.end() || place - body.begin() > most_steps) return std::nullopt;
  const Node& branch = **place;
  if (!only_breaks(branch, 0) && !only_breaks(branch, 1)) {
    return std::nullopt;
  }
  LoopTest test{.steps = {body.begin(), place},
                .condition = branch.operands[0],
                .leaves_if = only_breaks(branch, 0),
                .rest = {place + 1, body.end()}};
  if (test.condition->op == Op::bit_not && std::ranges::count(test.steps, test.condition) != 0) {
    test.condition = test.condition->operands[0];
    test.leaves_if = !test.leaves_if;
  }
  std::unordered_set<const Node*> used;
  const auto note_uses = [&](const Node& node) {
    used.insert(node.operands.begin(), node.operands.end());
    used.insert(node.guard);
  };
  walk(test.rest, note_uses);
  for (std::size_t i = test.steps.size(); i-- > 0;) {
    if (!used.contains(test.steps[i])) continue;
    note_uses(*test.steps[i]);
    test.rest.insert(test.rest.begin(), test.steps[i]);
  }
  return test;
}

bool has_simple_step(const Node& loop) {
  const Block& block = loop.blocks[1];
  if (block.empty() || std::ssize(block) > most_steps) return false;
  return block.back()->op == Op::store && block.back()->guard == nullptr &&
         std::all_of(block.begin(), block.end() - 1, only_computes);
}

}  // namespace weft::emit
