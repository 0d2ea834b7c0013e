#pragma once

#include <cstdint>
#include <string_view>

#include "weft/dtype.hpp"

namespace weft::arrays {

/// An element-wise function. functions.cpp has one row for each, in this order.
// clang-format off
enum class Function : std::uint8_t {
  copy, where,
  add, subtract, multiply, divide, floor_divide, remainder, pow,
  negative, abs, sign, square, cube, fourth_power, minimum, maximum,
  floor, ceil, round, trunc,
  sqrt, rsqrt, cbrt, exp, exp2, expm1, log, log2, log10, log1p, erf,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh,
  atan2, hypot, logaddexp,
  bitwise_and, bitwise_or, bitwise_xor, invert, left_shift, right_shift,
  equal, not_equal, less, less_equal, greater, greater_equal,
  logical_and, logical_or, logical_xor, logical_not, isnan, isinf, isfinite,
};
// clang-format on

/// How a function's types follow from the promoted type of its arguments.
enum class Typing : std::uint8_t {
  same,      ///< It takes and gives that type.
  numeric,   ///< The same, but for booleans, which become i8.
  quotient,  ///< The same, but for booleans and integers, which become f64.
  real,      ///< It takes and gives the narrowest float type that holds each argument.
  test,      ///< It takes that type and gives a boolean.
  logical,   ///< It takes and gives booleans.
};

/// All that is known of a function. The patterns are WGSL, with {0} to {2} for the arguments and
/// {3} for their type; an empty one means that the function is not defined for that kind.
struct FunctionInfo {
  std::string_view name;
  int arity;
  Typing typing;
  int cost;  ///< Roughly the size of its machine code, in additions.
  std::string_view real{};
  std::string_view integer{};
  std::string_view boolean{};

  /// The pattern for arguments of `type`.
  std::string_view pattern(DType type) const;
};

const FunctionInfo& info_of(Function function);

/// A way of reducing many values to one.
enum class Fold : std::uint8_t { sum, mean, prod, min, max, logsumexp };

std::string_view name_of(Fold fold);
using weft::name_of;

}  // namespace weft::arrays
