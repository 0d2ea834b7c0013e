#pragma once

#include <cstdint>

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// Afterwards no workgroup reduction or scan is left. They go through workgroup memory of their
/// own, which needs no zeroing. A `subgroup_size` of 4 or more promises that each subgroup is that
/// many consecutive invocations, and so lets them use subgroup operations; 0 promises nothing.
void expand_collectives(ir::Module& module, std::uint32_t subgroup_size);

}  // namespace weft::passes
