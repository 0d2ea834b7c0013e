#pragma once

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// What `legalize` may leave to the target.
struct LegalizeOptions {
  bool trusts_narrowing = false;  ///< Whether converting an f32 to an f16 is sure to round it.
};

/// Rewrites what shading languages lack or leave undefined, in a module that has been through
/// `lower`. Afterwards bf16 is only moved, f16 has only its exact operations, bits are counted in
/// u32, there is no signed remainder and no 64-bit invocation id, and every conversion has an
/// instruction that rounds as `Op::convert` does.
void legalize(ir::Module& module, const LegalizeOptions& options = {});

}  // namespace weft::passes
