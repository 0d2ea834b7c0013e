#pragma once

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Checks the statements of `function`, with the ways in which they can end, and builds those that
/// can be reached into the builder's block.
void lower_body(Context& context, const Declaration& function, const Type* result);

}  // namespace weft::wgsl
