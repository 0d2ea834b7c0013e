#pragma once

#include "compiler/ir/module.hpp"

namespace weft::spirv {

/// Rewrites what Mesa's software driver (as of 22.3) gets wrong or crashes on, and emulates the fma
/// that it lacks. Needs `legalize` first. May change the shape of the workgroup, but not its size.
void work_around_llvmpipe(ir::Module& module);

}  // namespace weft::spirv
