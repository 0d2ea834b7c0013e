#pragma once

#include <span>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/ast.hpp"
#include "weft/kernel_options.hpp"

namespace weft::wgsl {

/// Gives each `override alias` of a parsed program the type, and each `override const` the value,
/// that has its name. Values with other names are left for the plain overrides. The program then
/// points into `types` and `values`.
void assign_parameters(const Reporter& reporter, Program& program,
                       std::span<const TypeOverride> types, std::span<const Override> values);

}  // namespace weft::wgsl
