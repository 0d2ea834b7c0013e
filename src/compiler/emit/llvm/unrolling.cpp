#include "compiler/emit/llvm/unrolling.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "compiler/ir/scalar_ops.hpp"

namespace weft::simd {
namespace {

using namespace ir;

constexpr std::uint32_t most_trips = most_register_leaves;
// The instructions up to which a loop is unrolled just to save its counting.
constexpr std::uint64_t short_weight = 320;

bool only_breaks(const Block& block) { return block.size() == 1 && block[0]->op == Op::break_; }

// Runs the integer arithmetic at the top level of a loop.
class Rehearsal {
 public:
  Rehearsal(const Node& loop, const LoopContext& context) : loop_(loop), context_(context) {}

  std::unordered_set<const Node*> counters;  // The variables that hold a known new value each time.

  // The times that the body starts; 0 if that is not known.
  std::uint32_t count() {
    for (std::uint32_t trip = 1; trip <= most_trips + 1; ++trip) {
      has_test_ = false;
      if (!run(loop_.blocks[0]) || !run(loop_.blocks[1])) return trip;
      if (!has_test_) break;
    }
    return 0;
  }

 private:
  std::optional<Bits> known(const Node* node) const {
    if (node->is_constant())
      return node->type->is_scalar() ? std::optional(node->bits()) : std::nullopt;
    const auto found = known_.find(node);
    return found != known_.end() ? found->second : context_.constant(*node);
  }

  std::optional<Bits> evaluate(const Node& node) const {
    if (node.op == Op::load) return known(node.operands[0]);
    const bool computes = family_of(node.op) == Family::componentwise || node.op == Op::convert;
    if (!computes || !node.type->is_scalar()) return std::nullopt;
    Bits in[3] = {};
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      const std::optional<Bits> bits = known(node.operands[i]);
      if (!bits) return std::nullopt;
      in[i] = *bits;
    }
    const Scalar from = node.operands[0]->type->scalar;
    Bits result = 0;
    (node.op == Op::convert ? conversion_function(from, node.type->scalar)
                            : lane_function(node.op, from))(&result, &in[0], &in[1], &in[2], 1);
    return result;
  }

  // Whether the loop goes on.
  bool run(const Block& block) {
    for (const Node* node : block) {
      if (node->op == Op::break_) return false;
      if (node->op == Op::store) {
        const Node* variable = node->operands[0];
        if (variable->op != Op::variable) continue;
        known_[variable] = known(node->operands[1]);
        if (known_[variable]) counters.insert(variable);
      } else if (node->op == Op::if_ && known(node->operands[0])) {
        has_test_ |= only_breaks(node->blocks[0]) || only_breaks(node->blocks[1]);
        if (!run(node->blocks[*known(node->operands[0]) != 0 ? 0 : 1])) return false;
      } else if (node->op == Op::variable) {
        known_[node] = node->operands.empty() ? Bits{0} : known(node->operands[0]);
      } else {
        known_[node] = evaluate(*node);
        for (const Block& nested : node->blocks) {
          walk(nested, [&](const Node& inner) {
            if (inner.op == Op::store) known_[inner.operands[0]] = std::nullopt;
          });
        }
      }
    }
    return true;
  }

  const Node& loop_;
  const LoopContext& context_;
  std::unordered_map<const Node*, std::optional<Bits>> known_;
  bool has_test_ = false;
};

// Whether the counters, which `counted` starts as, decide an index into something in registers.
bool counts_registers(const Node& loop, const Survey& survey, const LoopContext& context,
                      std::unordered_set<const Node*> counted) {
  const auto is_counted = [&](const Node* node) { return counted.contains(node); };
  bool found = false;
  const auto visit = [&](const Node& node) {
    if (node.op == Op::loop && survey.summary(node.blocks[0]).indexes) {
      // An inner loop may be unrolled only once its bound is known.
      const auto test = std::ranges::find(node.blocks[0], Op::if_, &Node::op);
      if (test != node.blocks[0].end()) {
        found |= std::ranges::any_of((*test)->operands[0]->operands, is_counted);
      }
    }
    if (!std::ranges::any_of(node.operands, is_counted)) return;
    if (const Node* root = register_indexed(node)) {
      found |= is_counted(node.operands[1]) && !context.in_memory(*root);
    } else if (node.op == Op::call) {
      found |= survey.summary(node.callee->body).indexes;
    } else if (node.op == Op::store && node.operands[0]->op == Op::variable) {
      counted.insert(node.operands[0]);
    }
    if (node.op != Op::element) counted.insert(&node);
  };
  for (const Block& block : loop.blocks) walk(block, visit);
  return found;
}

}  // namespace

std::uint32_t copies_to_unroll(const Node& loop, const Survey& survey, const LoopContext& context) {
  Rehearsal rehearsal(loop, context);
  const std::uint32_t copies = rehearsal.count();
  const bool is_asked_for = loop.bits() == 1;
  if (copies <= 2 || is_asked_for) return copies;
  const Summary& body = survey.summary(loop.blocks[0]);
  if (!body.loops && body.weight * (copies - 1) <= short_weight) return copies;
  return body.indexes && counts_registers(loop, survey, context, std::move(rehearsal.counters))
             ? copies
             : 0;
}

}  // namespace weft::simd
