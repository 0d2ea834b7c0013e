#pragma once

#include "compiler/ir/module.hpp"

namespace weft::spirv {

/// Mesa's software driver rounds the product in an fma. Afterwards none is left, and what stands
/// for one is within 1 ULP. Needs `legalize` first.
void emulate_fma(ir::Module& module);

/// Rewrites what that driver (22.3 or 26) gets wrong or crashes on. Needs `legalize` first. May
/// change the shape of the workgroup, but not its size.
void work_around_llvmpipe(ir::Module& module, bool long_arrays);

}  // namespace weft::spirv
