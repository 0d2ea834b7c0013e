#pragma once

#include <span>
#include <unordered_map>

#include "compiler/ir/module.hpp"
#include "compiler/wgsl/reporter.hpp"

namespace weft::wgsl {

/// WGSL's alias analysis: refuses a call through which one variable is reached by two names, if
/// either writes. `functions` has callees before their callers, and `unreachable` the
/// instructions that stand in each but never run, which count all the same.
void check_aliasing(const Reporter& reporter, std::span<ir::Function* const> functions,
                    const std::unordered_map<const ir::Function*, ir::Block>& unreachable);

}  // namespace weft::wgsl
