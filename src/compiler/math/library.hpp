#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "base/embedded.hpp"
#include "compiler/ir/module.hpp"

// The library is the WGSL in this folder. It is written once, in terms of `Real` and `Word`, which
// f32.wgsl and f64.wgsl define. The function for an operation has the operation's name, and so
// hides the built-in function from the rest of the library.

namespace weft::math {

/// The library's source files.
std::span<const EmbeddedFile> library_files();

/// Whether the library has a function for `op` on floats.
bool has_function(ir::Op op);

/// Copies the library's functions into a module, each at most once and without locations.
class Importer {
 public:
  explicit Importer(ir::Module& module) : module_(module) {}

  /// The function for `op` on `real`, which is f32 or f64.
  ir::Function* function_for(ir::Op op, ir::Scalar real);

  /// All that was copied, callees first. The caller adds these to `Module::functions`.
  const std::vector<ir::Function*>& functions() const { return functions_; }

 private:
  ir::Function* copy(const ir::Function& original);
  ir::Block copy(const ir::Block& original);
  ir::Node* copy(const ir::Node& original);
  const ir::Type* copy(const ir::Type& original);

  ir::Module& module_;
  std::vector<ir::Function*> functions_;
  std::unordered_map<const ir::Function*, ir::Function*> function_copies_;
  std::unordered_map<const ir::Node*, ir::Node*> node_copies_;
};

}  // namespace weft::math
