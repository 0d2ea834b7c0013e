#pragma once

#include "compiler/ir/module.hpp"

// Passes for what only Metal lacks. Each takes a module that has been through `passes::lower`.

namespace weft::msl {

/// Afterwards subgroup operations work on at most 32 bits, and a ballot has the subgroup's size as
/// a second operand, since Metal leaves the bits past that undefined.
void narrow_subgroups(ir::Module& module);

/// Afterwards only the entry point reads built-in values. It leaves in private variables those that
/// other functions need.
void hoist_builtins(ir::Module& module);

/// Afterwards nothing is written to buffers or textures after a `discard`, which not every GPU
/// sees to by itself.
void guard_discarded_writes(ir::Module& module);

}  // namespace weft::msl
