#pragma once

#include <span>
#include <unordered_set>

#include "compiler/ir/module.hpp"

// Passes that narrow a lowered module down to what FXC, the older of HLSL's compilers, takes.

namespace weft::emit {

/// Afterwards a barrier follows each atomic load from the variables that `emulate_subgroups` added.
/// Those decide whether other barriers are reached, and FXC cannot see that they are free of races.
void fence_votes(ir::Module& module, std::span<const ir::Global> added);

/// Afterwards 16-bit floats are only moved and converted.
void widen_halves(ir::Module& module);

/// Afterwards each switch is on 32 bits, has a case besides its default, and holds no `continue_`
/// of the loop around it.
void simplify_switches(ir::Module& module);

/// Which variables are plain runs of words. FXC cannot index the parts of a structure or a vector.
struct FlatVariables {
  std::unordered_set<const ir::Type*> indexed;  ///< Types of function and private variables.

  /// Whether the global, variable or parameter `root` is one.
  bool contains(const ir::Node& root) const;
};

/// Afterwards no value is indexed, there is no run, and each access to a flat variable is of a
/// scalar or, in storage, of a vector of 32-bit scalars. Its type may be wider than its pointer's.
/// This runs last, since the validator would refuse that.
FlatVariables flatten_memory(ir::Module& module);

}  // namespace weft::emit
