#include <algorithm>

#include "compiler/passes/passes.hpp"

namespace weft::passes {
namespace {

using namespace ir;

bool has_effect(const Node& node) {
  if (node.op == Op::if_) return !node.blocks[0].empty() || !node.blocks[1].empty();
  if (node.op == Op::texture_store || node.op == Op::stage_output || node.op == Op::discard) {
    return true;
  }
  if (node.op >= Op::workgroup_matrix_accumulate && node.op <= Op::copy_wait) return true;
  const Family family = family_of(node.op);
  return family == Family::control || family == Family::barrier || writes_memory(node.op);
}

class Sweeper {
 public:
  explicit Sweeper(const Module& module) : used_(module.node_count()), read_(module.node_count()) {
    walk(module, [&](const Node& node) {
      for (std::size_t i = node.op == Op::store ? 1 : 0; i < node.operands.size(); ++i) {
        read_[node.operands[i]->id] = true;
      }
    });
  }

  // Every use comes after its value, so one backward sweep finds all that is dead.
  void sweep(Block& block) {
    for (std::size_t i = block.size(); i-- > 0;) {
      Node& node = *block[i];
      for (Block& nested : node.blocks) sweep(nested);
      if (!used_[node.id] && (!has_effect(node) || is_dead_store(node))) {
        block[i] = nullptr;
        continue;
      }
      for (const Node* operand : node.operands) used_[operand->id] = true;
      if (node.guard != nullptr) used_[node.guard->id] = true;
    }
    std::erase(block, nullptr);
  }

 private:
  bool is_dead_store(const Node& node) const {
    return node.op == Op::store && node.operands[0]->op == Op::variable &&
           !read_[node.operands[0]->id];
  }

  std::vector<bool> used_;
  std::vector<bool> read_;
};

}  // namespace

void remove_dead_code(Module& module) {
  Sweeper sweeper(module);
  for (Function* function : module.functions) sweeper.sweep(function->body);
}

}  // namespace weft::passes
