#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "compiler/ir/branches.hpp"
#include "compiler/ir/tiles.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// Loops that would pass either are left to the target's compiler.
constexpr std::uint32_t most_trips = 128;
constexpr std::size_t most_copied_nodes = 1 << 16;

// An operation on the counter and a constant, in the two nodes that start `block`.
struct Step {
  const Node* counter;
  const Node* result;

  static std::optional<Step> starting(const Block& block) {
    if (block.size() < 3 || block[0]->op != Op::load) return std::nullopt;
    const Node& result = *block[1];
    const bool is_step = family_of(result.op) == Family::componentwise &&
                         is_integer(block[0]->type->scalar) && block[0]->type->is_scalar() &&
                         result.operands.size() == 2 && result.operands[0] == block[0] &&
                         result.operands[1]->is_constant();
    return is_step ? std::optional(Step{block[0]->operands[0], &result}) : std::nullopt;
  }

  Bits operator()(Bits value) const {
    const Bits constant = result->operands[1]->bits();
    lane_function(result->op, result->operands[0]->type->scalar)(&value, &value, &constant,
                                                                 &constant, 1);
    return value;
  }
};

// Whether `nodes` have a `continue` of the loop around them, or with `breaks` a `break`.
bool jumps(std::span<Node* const> nodes, bool breaks) {
  return std::ranges::any_of(nodes, [&](const Node* node) {
    if (node->op == Op::continue_ || (breaks && node->op == Op::break_)) return true;
    return node->op != Op::loop && std::ranges::any_of(node->blocks, [&](const Block& nested) {
             return jumps(nested, breaks && node->op != Op::switch_);
           });
  });
}

// The place in `body` of the branch that leaves the loop when `condition` fails, if no other does.
std::optional<std::size_t> only_exit(const Block& body, const Node* condition) {
  const bool negates = body[2]->op == Op::bit_not && body[2]->operands[0] == condition;
  const std::size_t place = negates ? 3 : 2;
  if (place == body.size()) return std::nullopt;
  const Node& test = *body[place];
  const bool is_exit = only_breaks(test, negates ? 0 : 1) && test.operands[0] == body[place - 1];
  if (!is_exit || jumps(std::span(body).subspan(place + 1), true)) return std::nullopt;
  return place;
}

class Unroller {
 public:
  explicit Unroller(Module& module)
      : module_(module), writers_(module.node_count()), homes_(module.node_count()) {
    walk(module, [&](const Node& node) {
      if (node.op == Op::load) return;
      for (const Node* operand : node.operands) ++writers_[operand->id];
    });
  }

  void visit(Block& block) {
    Block result;
    for (Node* node : block) {
      homes_[node->id] = &block;
      for (Block& nested : node->blocks) visit(nested);
      if (!is_unrolled(*node) || !unroll(*node, block, result)) result.push_back(node);
    }
    block = std::move(result);
  }

 private:
  // The times that the body of a loop in `home` runs, if only `continuing` changes its counter.
  std::optional<std::uint32_t> trips(Step test, const Block& continuing, const Block& home) const {
    const std::optional<Step> next = Step::starting(continuing);
    const Node& counter = *test.counter;
    // A counter that is declared further out may have been through the loop already.
    if (!next || next->counter != &counter || continuing.size() != 3 ||
        counter.op != Op::variable || homes_[counter.id] != &home || writers_[counter.id] != 1) {
      return std::nullopt;
    }
    const Node& store = *continuing[2];
    if (store.op != Op::store || store.operands[0] != &counter ||
        store.operands[1] != next->result ||
        !std::ranges::all_of(counter.operands, &Node::is_constant)) {
      return std::nullopt;
    }
    Bits value = counter.operands.empty() ? 0 : counter.operands[0]->bits();
    for (std::uint32_t count = 0; count <= most_trips; ++count, value = (*next)(value)) {
      if (test(value) == 0) return count;
    }
    return std::nullopt;
  }

  bool unroll(const Node& loop, const Block& home, Block& result) {
    const std::optional<Step> test = Step::starting(loop.blocks[0]);
    if (!test) return false;
    const std::optional<std::uint32_t> count = trips(*test, loop.blocks[1], home);
    const std::optional<std::size_t> exit = only_exit(loop.blocks[0], test->result);
    if (!count || !exit) return false;

    Block trip = loop.blocks[0];
    trip.erase(trip.begin() + static_cast<std::ptrdiff_t>(*exit));
    trip.insert(trip.end(), loop.blocks[1].begin(), loop.blocks[1].end());
    std::size_t nodes = 0;
    walk(trip, [&](const Node&) { nodes += *count; });
    if (copied_ + nodes > most_copied_nodes) return false;
    copied_ += nodes;
    for (std::uint32_t i = 0; i < *count; ++i) {
      Copies copies;
      copy_block(module_, trip, result, copies);
    }
    return true;
  }

  Module& module_;
  // For each node that was there at first: its uses other than by a load, and its block.
  std::vector<std::uint32_t> writers_;
  std::vector<const Block*> homes_;
  std::size_t copied_ = 0;
};

}  // namespace

void unroll_loops(Module& module) {
  Unroller unroller(module);
  for (Function* function : module.functions) unroller.visit(function->body);
}

}  // namespace weft::passes
