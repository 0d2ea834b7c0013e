#pragma once

#include <unordered_set>
#include <vector>

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// Finds where the invocations of a workgroup may go different ways, in a lowered module. In doubt
/// it says that they may.
class Divergence {
 public:
  explicit Divergence(const ir::Module& module);

  /// Whether invocations that enter an `if`, `loop` or `switch` together may part inside it.
  bool splits(const ir::Node& control) const { return splitting_.contains(&control); }
  /// Whether some call of `function` is made by only part of a workgroup.
  bool is_partial(const ir::Function& function) const { return partial_.contains(&function); }

 private:
  void visit(const ir::Block& block, bool parted);
  void visit_call(const ir::Node& node, bool parted);
  void visit_jump(const ir::Node& node);
  bool varies(const ir::Node* value) const { return varying_.contains(value); }

  // A pointer counts if its indices or the contents of its variable may differ.
  std::unordered_set<const ir::Node*> varying_;
  std::unordered_set<const ir::Node*> splitting_;
  std::unordered_set<const ir::Function*> partial_;
  std::vector<const ir::Node*> enclosing_;
  bool some_returned_ = false;
};

}  // namespace weft::passes
