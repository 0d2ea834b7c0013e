#include "compiler/emit/llvm/survey.hpp"

#include <algorithm>

namespace weft::simd {
namespace {

using namespace ir;

// Calls can multiply a weight at each level.
constexpr std::uint64_t most_weight = std::uint64_t{1} << 40;

void include(Summary& whole, const Summary& part) {
  whole.weight = std::min(whole.weight + part.weight, most_weight);
  whole.leaves = std::max(whole.leaves, part.leaves);
  whole.loops |= part.loops;
  whole.barriers |= part.barriers;
  whole.subgroups |= part.subgroups;
  whole.needs_lanes |= part.needs_lanes;
  whole.writes_private |= part.writes_private;
  whole.indexes |= part.indexes;
}

// Whether an access is at a fixed place, which no other invocation writes.
bool is_own_or_fixed(const Node& access) {
  if (access.op != Op::load && access.op != Op::store) return false;
  const Node* pointer = access.operands[0];
  const Space space = pointer->type->space;
  if (space == Space::workgroup || space == Space::storage) return false;
  for (; pointer->op == Op::member || pointer->op == Op::element; pointer = pointer->operands[0]) {
    if (pointer->op == Op::element && !pointer->operands[1]->is_constant()) return false;
  }
  return true;
}

Summary summary_of(const Node& node) {
  const Family family = family_of(node.op);
  const bool asks_subgroup =
      node.op == Op::builtin_value &&
      static_cast<BuiltinValue>(node.literals[0]) >= BuiltinValue::subgroup_invocation_id;
  const bool is_free = node.op == Op::construct || node.op == Op::extract || node.op == Op::member;
  Summary summary{.weight = is_free ? 0U : 1U,
                  .loops = node.op == Op::loop,
                  .barriers = family == Family::barrier,
                  .subgroups = family == Family::subgroup || asks_subgroup,
                  .indexes = register_indexed(node) != nullptr};
  if (node.op == Op::variable && node.type->element->leaves <= most_register_leaves) {
    summary.leaves = node.type->element->leaves;
  }
  summary.needs_lanes = summary.loops || summary.barriers || family == Family::subgroup ||
                        node.op == Op::index ||
                        (accesses_memory(node.op) && !is_own_or_fixed(node));
  summary.writes_private =
      writes_memory(node.op) && node.operands[0]->type->space == Space::private_;
  return summary;
}

}  // namespace

const Node* register_indexed(const Node& node) {
  const bool has_index =
      node.op == Op::element || node.op == Op::index || run_type_of(node) != nullptr;
  if (!has_index || node.operands[1]->is_constant()) return nullptr;
  const Node* root = root_of(node.operands[0]);
  const Type& type = root->type->is_pointer() ? *root->type->element : *root->type;
  const bool is_own = !root->type->is_pointer() || root->type->space <= Space::private_;
  return is_own && type.leaves <= most_register_leaves ? root : nullptr;
}

Survey::Survey(const Module& module) : places_(module.node_count()) {
  std::vector<const Node*> loops;
  for (const Function* function : module.functions) {
    measure(function->body);
    find_uses(function->body, loops);
  }
}

const Summary& Survey::measure(const Block& block) {
  Summary whole;
  for (const Node* node : block) {
    Place& place = places_[node->id];
    place.start = ++position_;
    include(whole, summary_of(*node));
    if (node->callee != nullptr) include(whole, summary(node->callee->body));
    if (node->op == Op::return_) ++whole.returns;
    for (const Block& nested : node->blocks) {
      Summary part = measure(nested);
      if (node->op == Op::loop) part.leaves = 0;
      include(whole, part);
      whole.returns += part.returns;
      if (place.first_end == 0) place.first_end = ++position_;
    }
    place.end = position_ += 2;
  }
  return summaries_[&block] = whole;
}

void Survey::find_uses(const Block& block, std::vector<const Node*>& loops) {
  for (const Node* node : block) {
    for (Node* operand : node->operands) {
      places_[operand->id].is_used = true;
      Place& root = places_[root_of(operand)->id];
      const auto repeats = std::ranges::find_if(
          loops, [&](const Node* loop) { return place(*loop).start > root.start; });
      root.last_use = std::max(
          root.last_use, repeats == loops.end() ? place(*node).start : place(**repeats).end - 1);
    }
    if (node->op == Op::loop) loops.push_back(node);
    for (const Block& nested : node->blocks) find_uses(nested, loops);
    if (node->op == Op::loop) loops.pop_back();
  }
}

}  // namespace weft::simd
