#pragma once

#include <string_view>

#include "array/expression/value.hpp"

// Python's element-wise operators, on arrays and on numbers.

namespace weft::expression {

/// `+x`, `-x` or `~x`.
Value unary_operator(std::string_view symbol, const Value& operand);
/// `left symbol right`, for any symbol but `@`.
Value binary_operator(std::string_view symbol, const Value& left, const Value& right);

}  // namespace weft::expression
