#pragma once

#include <span>

#include "compiler/ir/module.hpp"
#include "compiler/wgsl/reporter.hpp"

namespace weft::wgsl {

/// WGSL's alias analysis: refuses a call through which one variable is reached by two names, if
/// either writes. `functions` has callees before their callers.
void check_aliasing(const Reporter& reporter, std::span<ir::Function* const> functions);

}  // namespace weft::wgsl
