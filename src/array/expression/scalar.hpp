#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "weft/number.hpp"

namespace weft::expression {

/// Wider than any element, so that `2**64 - 1` can be worked out on the way to a u64.
__extension__ using Integer = __int128;

/// One of Python's numbers: bool, int or float. It has no element type until it meets an array.
using Scalar = std::variant<bool, Integer, double>;

/// The same value.
Scalar scalar_of(Number number);
/// The same value; an error for an integer that needs more than 64 bits.
Number number_of(const Scalar& scalar);
/// The nearest double.
double real_of(const Scalar& scalar);
/// Whether `number_of` would succeed.
bool fits_number(const Scalar& scalar);

/// Python's `+x`, `-x` or `~x`.
Scalar scalar_unary(std::string_view symbol, const Scalar& operand);
/// Python's `left symbol right`; an error where Python raises one.
Scalar scalar_binary(std::string_view symbol, const Scalar& left, const Scalar& right);

}  // namespace weft::expression
