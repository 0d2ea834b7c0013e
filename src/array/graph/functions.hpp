#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "weft/dtype.hpp"

namespace weft::arrays {

struct Definition;

/// The most arguments of a function.
inline constexpr std::size_t most_arguments = 9;

/// An element-wise function. functions.cpp has one row for each, in this order. Those from
/// `defined` on are made at run time.
// clang-format off
enum class Function : std::uint32_t {
  copy, where,
  gather, scatter_store, scatter_add, scatter_max,
  make_complex, real_part, imaginary_part, conjugate,
  add, subtract, multiply, divide, floor_divide, remainder, pow,
  negative, abs, sign, square, cube, fourth_power, minimum, maximum,
  floor, ceil, round, trunc,
  sqrt, rsqrt, cbrt, exp, exp2, expm1, log, log2, log10, log1p, erf,
  sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh,
  atan2, hypot, logaddexp,
  bitwise_and, bitwise_or, bitwise_xor, invert, left_shift, right_shift,
  equal, not_equal, less, less_equal, greater, greater_equal,
  logical_and, logical_or, logical_xor, logical_not, isnan, isinf, isfinite,
  defined,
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
  part,      ///< It takes that type and gives the same, or for a complex one that of its parts.
  indexed,   ///< It takes an i64 position and an element, which it does not round.
  declared,  ///< Its `definition` says.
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
  std::string_view complex{};
  const Definition* definition = nullptr;

  /// The pattern for arguments of `type`.
  std::string_view pattern(DType type) const;
};

const FunctionInfo& info_of(Function function);

inline bool scatters(Function function) {
  return function >= Function::scatter_store && function <= Function::scatter_max;
}

/// The type that argument `number` of `function` is converted to, where it `takes` that type.
DType argument_type(Function function, DType takes, std::size_t number);

/// The cost of `function` where it `takes` that type.
int cost_of(Function function, DType takes);

/// A way of reducing many values to one. The last two then give a result for each of the values.
// clang-format off
enum class Fold : std::uint8_t {
  sum, mean, prod, min, max, logsumexp, argmin, argmax, softmax, log_softmax,
};
// clang-format on

inline bool finds_place(Fold fold) { return fold == Fold::argmin || fold == Fold::argmax; }
inline bool normalizes(Fold fold) { return fold == Fold::softmax || fold == Fold::log_softmax; }

std::string_view name_of(Fold fold);
using weft::name_of;

}  // namespace weft::arrays
