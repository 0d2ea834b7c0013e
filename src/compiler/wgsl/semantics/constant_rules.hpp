#pragma once

#include <span>
#include <string_view>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Refuses the constant operands that WGSL forbids for `op`, even beside run-time ones.
void check_constant_operands(Context& context, Op op, std::span<const Value> operands);

/// Refuses `result` if the builder met a fault in folding it and WGSL counts it as constant.
void check_fault(Context& context, const Value& result, std::string_view operation);

}  // namespace weft::wgsl
