#pragma once

#include "compiler/ir/module.hpp"

namespace weft::spirv {

/// Rewrites what Vulkan lacks or leaves undefined, in a module that has been through
/// `passes::lower`. Afterwards bf16 is only moved, f16 has only its exact operations, bits are
/// counted in u32, there is no signed remainder, and every conversion has an instruction that
/// rounds as `Op::convert` does.
void legalize(ir::Module& module);

/// Makes an fma of each sum with a product that nothing else uses. Telling a driver not to
/// reassociate also tells it not to fuse, which would halve the speed of arithmetic.
void fuse_products(ir::Module& module);

}  // namespace weft::spirv
