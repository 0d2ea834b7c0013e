#pragma once

#include <span>
#include <unordered_map>

#include "compiler/ir/module.hpp"
#include "compiler/wgsl/reporter.hpp"

namespace weft::wgsl {

/// WGSL's uniformity analysis. Reports, with its severity, each of `collectives` that only some
/// invocations may reach: of a workgroup for a barrier, of a draw for a derivative, and of a
/// subgroup for a subgroup operation. `functions` belong to `module`, with callees before their
/// callers.
void check_uniformity(Reporter& reporter, const ir::Module& module,
                      std::span<ir::Function* const> functions,
                      const std::unordered_map<const ir::Node*, Severity>& collectives);

}  // namespace weft::wgsl
