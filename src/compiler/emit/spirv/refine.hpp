#pragma once

#include "compiler/ir/module.hpp"

namespace weft::spirv {

/// Vulkan lets a GPU's quotients and square roots of f32 be several ULP off, so that 6 / 3 need not
/// be 2. This corrects each by its residual, which takes an fma that rounds once. Where an operand
/// or the result is subnormal, the device's own quotient stands. Needs `passes::scalarize` first.
void refine_quotients_and_roots(ir::Module& module);

}  // namespace weft::spirv
