#pragma once

#include <span>

#include "base/embedded.hpp"
#include "compiler/ir/module.hpp"

// The library is the WGSL in this folder. It is written once, in terms of `Real` and `Word`, which
// f32.wgsl and f64.wgsl define. The function for an operation has the operation's name, and so
// hides the built-in function from the rest of the library.

namespace weft::math {

/// The library's source files.
std::span<const EmbeddedFile> library_files();

/// Whether the library has a function for `op` on floats.
bool has_function(ir::Op op);

/// The function for `op` on `real`, which is f32 or f64, for an `ir::Importer` to copy.
const ir::Function& function_for(ir::Op op, ir::Scalar real);

}  // namespace weft::math
