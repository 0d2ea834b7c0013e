#pragma once

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/ast.hpp"

namespace weft::zsl {

/// Reads the reporter's source, as ZSL, into WGSL's syntax tree, with its names resolved and its
/// conversions spelled out. Each global comes after those that it uses.
void parse(const wgsl::Reporter& reporter, wgsl::Program& program);

}  // namespace weft::zsl
