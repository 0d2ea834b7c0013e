#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "compiler/ir/builder.hpp"
#include "compiler/passes/passes.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// Sharing looks at every operand, which is not worth it for a large table.
constexpr std::size_t max_shared_operands = 4;

class Sharing {
 public:
  explicit Sharing(Module& module)
      : builder_(module), replacements_(module.node_count()), escapes_(module.node_count()) {
    walk(module, [&](const Node& node) {
      const bool direct = (node.op == Op::load || node.op == Op::store) && node.guard == nullptr;
      for (std::size_t i = direct ? 1 : 0; i < node.operands.size(); ++i) {
        escapes_[node.operands[i]->id] = true;
      }
    });
  }

  void visit(Block& block) {
    const std::size_t first_change = changes_.size();
    std::vector<Values::iterator> added;
    for (Node*& node : block) {
      for (Node*& operand : node->operands) operand = resolve(operand);
      if (node->guard != nullptr) node->guard = resolve(node->guard);
      Node* same = is_pure(node->op) ? share(*node, added) : follow_variables(*node);
      if (same == node) continue;
      replacements_[node->id] = same;
      node = nullptr;
    }
    std::erase(block, nullptr);
    for (const auto entry : added) values_.erase(entry);
    for (; changes_.size() > first_change; changes_.pop_back()) {
      contents_[changes_.back().first] = changes_.back().second;
    }
  }

 private:
  using Key = std::tuple<Op, const Type*, std::vector<Node*>, std::vector<Bits>>;
  using Values = std::map<Key, Node*>;

  static Key key_of(const Node& node) { return {node.op, node.type, node.operands, node.literals}; }

  Node* resolve(Node* value) {
    if (!value->is_constant()) {
      return replacements_[value->id] != nullptr ? replacements_[value->id] : value;
    }
    if (!value->type->is_scalar()) return value;
    return constants_.try_emplace(key_of(*value), value).first->second;
  }

  // The node's value if its operands decide it, or else null.
  Node* simplify(const Node& node) {
    const std::vector<Node*>& in = node.operands;
    if (node.op == Op::select && in[2]->is_constant() && in[2]->type->is_scalar()) {
      return in[in[2]->bits()];
    }
    if (node.op == Op::extract && in[0]->op == Op::construct)
      return in[0]->operands[node.literals[0]];
    if (!std::ranges::all_of(in, &Node::is_constant)) return nullptr;
    if (family_of(node.op) == Family::componentwise) return builder_.op(node.op, in);
    if (node.op == Op::extract) return builder_.extract(in[0], node.literals[0]);
    return node.op == Op::convert ? builder_.convert(in[0], node.type->scalar) : nullptr;
  }

  Node* share(Node& node, std::vector<Values::iterator>& added) {
    if (Node* known = simplify(node)) return resolve(known);
    if (node.operands.size() > max_shared_operands) return &node;
    const auto [entry, is_new] = values_.try_emplace(key_of(node), &node);
    if (is_new) added.push_back(entry);
    return entry->second;
  }

  // Only scalars that are loaded and stored directly are followed: nothing else can change them.
  bool is_followed(const Node* pointer) const {
    return pointer->op == Op::variable && pointer->type->element->is_scalar() &&
           !escapes_[pointer->id];
  }

  void set(const Node* variable, Node* value) {
    changes_.emplace_back(variable, std::exchange(contents_[variable], value));
  }

  void forget_what_changes_in(const Node& owner) {
    for (const Block& block : owner.blocks) {
      walk(block, [&](const Node& node) {
        if (node.op == Op::store && is_followed(node.operands[0])) set(node.operands[0], nullptr);
      });
    }
  }

  Node* follow_variables(Node& node) {
    if (node.op == Op::variable && is_followed(&node)) {
      set(&node,
          node.operands.empty() ? resolve(builder_.zero(node.type->element)) : node.operands[0]);
    } else if (node.op == Op::store && is_followed(node.operands[0])) {
      set(node.operands[0], node.operands[1]);
    } else if (node.op == Op::load && is_followed(node.operands[0])) {
      if (Node* known = contents_[node.operands[0]]) return known;
      set(node.operands[0], &node);
    } else if (!node.blocks.empty()) {
      if (node.op == Op::loop) forget_what_changes_in(node);
      for (Block& block : node.blocks) visit(block);
      if (node.op != Op::loop) forget_what_changes_in(node);
    }
    return &node;
  }

  Builder builder_;
  std::vector<Node*> replacements_;
  std::vector<bool> escapes_;
  Values constants_;
  Values values_;                                       // those in scope
  std::unordered_map<const Node*, Node*> contents_;     // of variables; null where unknown
  std::vector<std::pair<const Node*, Node*>> changes_;  // to undo at the end of a block
};

}  // namespace

void share_values(Module& module) {
  Sharing sharing(module);
  for (Function* function : module.functions) sharing.visit(function->body);
}

}  // namespace weft::passes
