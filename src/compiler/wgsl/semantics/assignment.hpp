#pragma once

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// `a = b`, `a += b` and its kin, `a++`, `a--` or `_ = b`.
void lower_assignment(Context& context, const Statement& statement);

}  // namespace weft::wgsl
