#pragma once

#include <unordered_map>
#include <vector>

#include "compiler/ir/module.hpp"

namespace weft::ir {

/// Copies functions from other modules into one, each at most once.
class Importer {
 public:
  /// Each copied instruction gets `location`, since its own is in another source.
  explicit Importer(Module& module, Location location = {})
      : module_(module), location_(location) {}

  /// Makes the copies use `replacement` where the originals use the global `original`.
  void redirect(const Node& original, Node* replacement) { node_copies_[&original] = replacement; }

  /// The copy of `original`, which brings its callees with it.
  Function* copy(const Function& original);
  /// The same type in this module. Structures of one name are one type.
  const Type* copy(const Type& original);

  /// All that was copied, callees first. The caller adds these to `Module::functions`.
  const std::vector<Function*>& functions() const { return functions_; }

 private:
  Block copy(const Block& original);
  Node* copy(const Node& original);

  Module& module_;
  Location location_;
  std::vector<Function*> functions_;
  std::unordered_map<const Function*, Function*> function_copies_;
  std::unordered_map<const Node*, Node*> node_copies_;
};

}  // namespace weft::ir
