#pragma once

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Checks a global or a local declaration, after those that it uses, and fills in its `Entity`.
void lower_declaration(Context& context, const Declaration& declaration);

}  // namespace weft::wgsl
