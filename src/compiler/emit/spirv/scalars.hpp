#pragma once

#include "compiler/emit/spirv/code.hpp"

// Operations on scalars that have been through `legalize`.

namespace weft::spirv {

/// A component-wise operation. If `is_exact`, drivers are told not to rearrange it.
Id write_arithmetic(Code& code, const ir::Node& node, const Words& operands, bool is_exact);

/// An `Op::convert`.
Id write_conversion(Code& code, ir::Scalar from, ir::Scalar to, Id value);

}  // namespace weft::spirv
