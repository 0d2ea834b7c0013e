#pragma once

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Gives the operation `atomic` the ordering that is its call's template argument, if it has one.
void apply_ordering(Context& context, const Expression& call, Node& atomic);

}  // namespace weft::wgsl
