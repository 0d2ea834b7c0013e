#pragma once

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// Chooses all that the library has: the operations from `Op::ldexp` to `Op::atanh`, the halves of
/// frexp, and the remainder of floats.
bool every_function(ir::Op op, ir::Scalar scalar);

/// Chooses only what GLSL.std.450 lacks: expm1, log1p, log10, cbrt, hypot and erf, and every
/// transcendental function of f64.
bool missing_from_glsl(ir::Op op, ir::Scalar scalar);

/// What `use_portable_math` replaces.
struct PortableMathOptions {
  /// Asked about each operation that the library has, with the float type of its first operand.
  bool (*replaces)(ir::Op, ir::Scalar) = every_function;
};

/// Replaces operations by calls to the WGSL functions in this folder, which it adds to the module.
/// f16 and bf16 go through f32. docs/accuracy.md has their errors and what they need of a target.
///
/// Takes a module as a front end made it, and may run `expand_derived` and `scalarize`. The added
/// functions have been through `lower` already, so this may also follow `lower`, which is quicker.
void use_portable_math(ir::Module& module, const PortableMathOptions& options = {});

}  // namespace weft::passes
