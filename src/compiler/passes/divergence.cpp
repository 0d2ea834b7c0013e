#include "compiler/passes/divergence.hpp"

#include <algorithm>

namespace weft::passes {

using namespace ir;

namespace {

bool is_shared_input(const Node& node) {
  const auto which = static_cast<BuiltinValue>(node.literals[0]);
  return which == BuiltinValue::workgroup_id || which == BuiltinValue::num_workgroups ||
         which == BuiltinValue::subgroup_size || which == BuiltinValue::num_subgroups;
}

}  // namespace

Divergence::Divergence(const Module& module) {
  for (const Global& global : module.globals) {
    const bool is_fixed = global.is_binding() && (global.space() != Space::storage ||
                                                  global.pointer->type->access == Access::read);
    if (!is_fixed) varying_.insert(global.pointer);
  }
  const auto findings = [&] { return varying_.size() + splitting_.size() + partial_.size(); };
  std::size_t known = 0;
  do {
    known = findings();
    for (std::size_t i = module.functions.size(); i-- > 0;) {
      some_returned_ = false;
      visit(module.functions[i]->body, is_partial(*module.functions[i]));
    }
  } while (findings() != known);
}

void Divergence::visit(const Block& block, bool parted) {
  for (const Node* node : block) {
    parted |= some_returned_;
    const bool takes_varying =
        varies(node->guard) ||
        std::ranges::any_of(node->operands, [&](const Node* operand) { return varies(operand); });
    if (!node->blocks.empty()) {
      if (takes_varying || parted) splitting_.insert(node);
      enclosing_.push_back(node);
      for (const Block& nested : node->blocks) visit(nested, splits(*node));
      enclosing_.pop_back();
    } else if (is_jump(node->op)) {
      if (parted) visit_jump(*node);
    } else if (node->op == Op::call) {
      visit_call(*node, parted);
    } else if (node->op == Op::builtin_value) {
      if (!is_shared_input(*node)) varying_.insert(node);
    } else if (node->op != Op::array_length) {
      const bool is_plain = is_pure(node->op) || family_of(node->op) == Family::memory;
      if (is_plain && !takes_varying && !parted) continue;
      varying_.insert(writes_memory(node->op) ? root_of(node->operands[0]) : node);
      varying_.insert(node);
    }
  }
}

void Divergence::visit_call(const Node& node, bool parted) {
  varying_.insert(&node);
  if (parted) partial_.insert(node.callee);
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    Node* argument = node.operands[i];
    if (argument->type->is_pointer()) varying_.insert(root_of(argument));
    if (varies(argument)) varying_.insert(node.callee->parameters[i]);
  }
}

// A jump that only some take splits all that it leaves, its target included.
void Divergence::visit_jump(const Node& node) {
  some_returned_ |= node.op == Op::return_;
  for (std::size_t i = enclosing_.size(); i-- > 0;) {
    const Node* owner = enclosing_[i];
    splitting_.insert(owner);
    if (owner->op == Op::loop && node.op != Op::return_) return;
    if (owner->op == Op::switch_ && node.op == Op::break_) return;
  }
}

}  // namespace weft::passes
