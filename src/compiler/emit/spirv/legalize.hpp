#pragma once

#include "compiler/ir/module.hpp"
#include "compiler/passes/legalize.hpp"

namespace weft::spirv {

using passes::legalize;

/// NVIDIA's driver narrows the count of a widened 8- or 16-bit integer's bits, and then counts what
/// lies above it in its register too. Counting with the top bit set prevents that. Runs last.
void keep_bit_counts_wide(ir::Module& module);

}  // namespace weft::spirv
