#pragma once

#include <span>
#include <string>

#include "compiler/ir/module.hpp"

// Each pass keeps the meaning of a module and narrows the ways in which it is said, so that a
// target only prints. lower.hpp runs them in order.

namespace weft::passes {

/// Afterwards no derived operation and no workgroup_uniform_load is left.
void expand_derived(ir::Module& module);

/// Afterwards component-wise operations, conversions, bitcasts and subgroup operations work on
/// scalars only. Needs `expand_derived` first.
void scalarize(ir::Module& module);

/// Copies a function for each way in which it is given pointers. Afterwards a pointer parameter
/// points at a whole variable of function space, and the callee does the indexing.
void specialize_pointers(ir::Module& module);

/// Afterwards no store to storage memory covers padding.
void preserve_padding(ir::Module& module);

/// Afterwards no integer division has a zero divisor or overflows, every shift count is below the
/// width, and every float converted to an integer is in range.
void define_arithmetic(ir::Module& module);

/// Zeroes workgroup memory at the start of the entry point.
void zero_workgroup_memory(ir::Module& module);

/// Guards each access that cannot be shown to be in bounds, except those to the variables named in
/// `unchecked`. Afterwards `index` is never out of bounds, and a run is whole or not done at all.
/// Unless `long_arrays`, runtime-sized arrays must have under 2^31 elements.
/// Needs `specialize_pointers` first.
void check_bounds(ir::Module& module, bool long_arrays, std::span<const std::string> unchecked);

/// Throws unless the source has a variable called `name`, which was listed as unchecked.
void require_declared(const ir::Module& module, const std::string& name);

/// Lets a grid run in several dispatches, by adding a last, immediate binding of six u32: the
/// dispatch's first workgroup, then the size of the whole grid in workgroups.
void offset_grid(ir::Module& module);

/// Writes out each short `for` that asks to be unrolled, compares and steps its counter by
/// constants, and has no `break` or `continue`.
void unroll_loops(ir::Module& module);

/// Computes each pure value once, folds constants, and replaces a load of a scalar variable with
/// the value that it is known to hold.
void share_values(ir::Module& module);

/// Removes instructions that have no effect and whose results are not used.
void remove_dead_code(ir::Module& module);

/// Makes an fma of each sum with a product that nothing else uses. Telling a driver not to
/// reassociate also tells it not to fuse, which would halve the speed of arithmetic.
void fuse_products(ir::Module& module);

}  // namespace weft::passes
