#pragma once

#include <span>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// A `call` whose callee is a type, or the bare name of a vector, matrix or array, whose template
/// arguments then come from `arguments`.
Value apply_constructor(Context& context, const Expression& call, std::span<const Value> arguments);

}  // namespace weft::wgsl
