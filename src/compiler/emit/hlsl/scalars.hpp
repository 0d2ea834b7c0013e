#pragma once

#include <string>
#include <string_view>

#include "compiler/emit/c/scalars.hpp"

// Shader model 5.1 has no 8-, 16- or 64-bit integers and no 16-bit floats. Here a narrow integer is
// an int or a uint within its range, a 16-bit float is its bits, and all that has 64 bits is a
// uint2.

namespace weft::emit {

/// The type that holds a scalar.
std::string_view hlsl_type(ir::Scalar scalar);

/// A constant.
std::string hlsl_literal(ir::Scalar scalar, ir::Bits bits);

/// A component-wise operation that `legalize` and `use_portable_math` have left.
std::string hlsl_arithmetic(ir::Op op, ir::Scalar scalar, const Operands& operands);

/// A conversion that `legalize` has left.
std::string hlsl_conversion(ir::Scalar from, ir::Scalar to, const std::string& value);

/// The same bits as another type of the same width.
std::string hlsl_bitcast(ir::Scalar from, ir::Scalar to, const std::string& value);

/// Whether HLSL has no function for `op`, or one that is wrong for ordinary operands.
bool missing_from_hlsl(ir::Op op, ir::Scalar scalar);

}  // namespace weft::emit
