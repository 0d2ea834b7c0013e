#pragma once

#include <functional>

#include "compiler/ir/builder.hpp"

namespace weft::passes {

/// What `run_in_lockstep` builds with. Each is built where the whole workgroup arrives together,
/// and `active` says whether the invocation would have been there.
struct LockstepRules {
  /// The result of a subgroup operation.
  std::function<ir::Node*(ir::Builder&, const ir::Node& operation, ir::Node* active)> subgroup;
  /// Whether any invocation of the workgroup is active.
  std::function<ir::Node*(ir::Builder&, ir::Node* active)> any;
};

/// Replaces each subgroup operation of a lowered module, and brings the whole workgroup to it.
/// Where invocations would part around one, all of them run both sides of a branch and go round a
/// loop until the last has left, and those that should not be there change nothing.
void run_in_lockstep(ir::Module& module, const LockstepRules& rules);

}  // namespace weft::passes
