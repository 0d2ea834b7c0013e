#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "weft/array.hpp"

// The functions on arrays, with NumPy's names, broadcasting and result types. Each checks its
// arguments at once and computes nothing until its result is needed.

namespace weft {

// Creation

/// An array of zeros.
Array zeros(const Shape& shape, DType dtype = DType::f32);
/// An array of ones.
Array ones(const Shape& shape, DType dtype = DType::f32);
/// An array with `value` in every element; an error if an integer type cannot hold it.
Array full(const Shape& shape, Number value, DType dtype = DType::f32);
/// The numbers from 0 up to `stop`, which is not included.
Array arange(Number stop, std::optional<DType> dtype = {});
/// `start`, `start + step` and so on, before `stop`; by default i64 from integers, else f64.
Array arange(Number start, Number stop, Number step = 1, std::optional<DType> dtype = {});
/// An array as it is, or a number as a scalar of type bool, i64 (u64 if it must be) or f64.
Array asarray(const Operand& x);
/// A contiguous array with elements of its own.
Array copy(const Array& x);
/// A copy with another type. Integers wrap; a float is truncated and saturates, and NaN gives 0.
Array astype(const Operand& x, DType dtype);
/// The type in which arrays of two types meet.
DType promote_types(DType a, DType b);

// Views, which share their elements with `x`

/// The elements in C order under another shape, in which one length may be -1 for "the rest". As
/// in NumPy, this is a copy where no strides can describe it.
Array reshape(const Array& x, const Shape& shape);
/// The axes in reverse order.
Array transpose(const Array& x);
/// Axis i of the result is axis `axes[i]` of `x`.
Array transpose(const Array& x, const std::vector<int>& axes);
/// `x` repeated to fill `shape`; an array whose elements repeat cannot be written.
Array broadcast_to(const Array& x, const Shape& shape);

// Arithmetic

/// `a + b`. Integers wrap, here and below.
Array add(const Operand& a, const Operand& b);
/// `a - b`.
Array subtract(const Operand& a, const Operand& b);
/// `a * b`.
Array multiply(const Operand& a, const Operand& b);
/// `a / b` as a float: f64 for two integers.
Array divide(const Operand& a, const Operand& b);
/// The quotient rounded down, as Python's `//`; an integer divided by 0 gives 0.
Array floor_divide(const Operand& a, const Operand& b);
/// The remainder with the sign of `b`, as Python's `%`; an integer modulo 0 gives 0.
Array remainder(const Operand& a, const Operand& b);
/// `a` to the power `b`. An integer to a negative integer number is an error; to a negative
/// element of an array, it is the exact result truncated.
Array pow(const Operand& a, const Operand& b);
/// `-x`.
Array negative(const Operand& x);
/// `+x`, which is a copy.
Array positive(const Operand& x);
/// `1 / x`, as a float.
Array reciprocal(const Operand& x);
/// The magnitude.
Array abs(const Operand& x);
/// -1, 0 or 1, or NaN for NaN.
Array sign(const Operand& x);
/// `x * x`.
Array square(const Operand& x);
/// The lesser, or NaN if either is.
Array minimum(const Operand& a, const Operand& b);
/// The greater, or NaN if either is.
Array maximum(const Operand& a, const Operand& b);
/// `minimum(maximum(x, low), high)`.
Array clip(const Operand& x, const Operand& low, const Operand& high);
/// `maximum(x, 0)`.
Array relu(const Operand& x);
/// Rounds down.
Array floor(const Operand& x);
/// Rounds up.
Array ceil(const Operand& x);
/// Rounds to the nearest integer, ties to even.
Array round(const Operand& x);
/// Rounds toward zero.
Array trunc(const Operand& x);

// Functions with float results: f16 for 8-bit integers, f32 for 16-bit ones, and f64 for wider

/// The square root.
Array sqrt(const Operand& x);
/// `1 / sqrt(x)`.
Array rsqrt(const Operand& x);
/// The cube root.
Array cbrt(const Operand& x);
/// e to the power `x`.
Array exp(const Operand& x);
/// 2 to the power `x`.
Array exp2(const Operand& x);
/// `exp(x) - 1`, accurate near 0.
Array expm1(const Operand& x);
/// The natural logarithm.
Array log(const Operand& x);
/// The logarithm to base 2.
Array log2(const Operand& x);
/// The logarithm to base 10.
Array log10(const Operand& x);
/// `log(1 + x)`, accurate near 0.
Array log1p(const Operand& x);
/// The error function.
Array erf(const Operand& x);
/// The sine of an angle in radians.
Array sin(const Operand& x);
/// The cosine.
Array cos(const Operand& x);
/// The tangent.
Array tan(const Operand& x);
/// The inverse sine.
Array asin(const Operand& x);
/// The inverse cosine.
Array acos(const Operand& x);
/// The inverse tangent.
Array atan(const Operand& x);
/// The hyperbolic sine.
Array sinh(const Operand& x);
/// The hyperbolic cosine.
Array cosh(const Operand& x);
/// The hyperbolic tangent.
Array tanh(const Operand& x);
/// The inverse hyperbolic sine.
Array asinh(const Operand& x);
/// The inverse hyperbolic cosine.
Array acosh(const Operand& x);
/// The inverse hyperbolic tangent.
Array atanh(const Operand& x);
/// The angle of the point (x, y), from -pi to pi.
Array atan2(const Operand& y, const Operand& x);
/// `sqrt(a * a + b * b)`, without overflow.
Array hypot(const Operand& a, const Operand& b);
/// `log(exp(a) + exp(b))`, without overflow.
Array logaddexp(const Operand& a, const Operand& b);
/// The magnitude of `a` with the sign of `b`.
Array copysign(const Operand& a, const Operand& b);
/// The neighbour of `a`, in its type, that lies toward `b`.
Array nextafter(const Operand& a, const Operand& b);

// Bits, of integers and booleans

/// `a & b`.
Array bitwise_and(const Operand& a, const Operand& b);
/// `a | b`.
Array bitwise_or(const Operand& a, const Operand& b);
/// `a ^ b`.
Array bitwise_xor(const Operand& a, const Operand& b);
/// `~x`.
Array invert(const Operand& x);
/// `a << b`; a count that is negative or past the width gives 0.
Array left_shift(const Operand& a, const Operand& b);
/// `a >> b`; a count that is negative or past the width gives 0, or -1 for a negative `a`.
Array right_shift(const Operand& a, const Operand& b);
/// The array API standard's names for those three.
inline Array bitwise_invert(const Operand& x) { return invert(x); }
inline Array bitwise_left_shift(const Operand& a, const Operand& b) { return left_shift(a, b); }
inline Array bitwise_right_shift(const Operand& a, const Operand& b) { return right_shift(a, b); }

// Comparisons and logic, with boolean results. Integers of any two types compare exactly.

/// `a == b`.
Array equal(const Operand& a, const Operand& b);
/// `a != b`.
Array not_equal(const Operand& a, const Operand& b);
/// `a < b`.
Array less(const Operand& a, const Operand& b);
/// `a <= b`.
Array less_equal(const Operand& a, const Operand& b);
/// `a > b`.
Array greater(const Operand& a, const Operand& b);
/// `a >= b`.
Array greater_equal(const Operand& a, const Operand& b);
/// Whether both are nonzero.
Array logical_and(const Operand& a, const Operand& b);
/// Whether either is nonzero.
Array logical_or(const Operand& a, const Operand& b);
/// Whether exactly one is nonzero.
Array logical_xor(const Operand& a, const Operand& b);
/// Whether `x` is zero.
Array logical_not(const Operand& x);
/// Whether `x` is NaN.
Array isnan(const Operand& x);
/// Whether `x` is an infinity of either sign.
Array isinf(const Operand& x);
/// Whether `x` is neither NaN nor an infinity.
Array isfinite(const Operand& x);
/// Whether the sign bit is set, as it is in -0.
Array signbit(const Operand& x);
/// `a` where `condition` is nonzero, and `b` elsewhere.
Array where(const Operand& condition, const Operand& a, const Operand& b);

// Reductions, which give the same bits on each run on one device

/// A set of axes. A negative axis counts from the last.
struct Axes {
  /// Every axis.
  Axes() = default;
  /// One axis.
  Axes(int axis) : list(std::vector<int>{axis}) {}
  /// The axes in a list.
  Axes(std::initializer_list<int> axes) : list(axes) {}
  /// The axes in a vector; none if it is empty.
  Axes(std::vector<int> axes) : list(std::move(axes)) {}

  std::optional<std::vector<int>> list;  ///< Nothing for every axis.
};

/// What to reduce: `sum(a, {.axis = 0})`, `max(a, {.axis = {1, 2}, .keepdims = true})`.
struct ReduceOptions {
  Axes axis{};            ///< The axes that are reduced.
  bool keepdims = false;  ///< Whether they stay in the result, with length 1.
};

/// The sum; 0 of nothing. Booleans and integers are summed in 64 bits.
Array sum(const Array& x, const ReduceOptions& options = {});
/// The product; 1 of nothing. Booleans and integers are multiplied in 64 bits.
Array prod(const Array& x, const ReduceOptions& options = {});
/// The mean; NaN of nothing. That of booleans or integers is f64.
Array mean(const Array& x, const ReduceOptions& options = {});
/// The least element, or NaN if any is; an error of nothing.
Array min(const Array& x, const ReduceOptions& options = {});
/// The greatest element, or NaN if any is; an error of nothing.
Array max(const Array& x, const ReduceOptions& options = {});
/// `log(sum(exp(x)))` in one pass and without overflow; minus infinity of nothing. That of
/// booleans or integers is f64.
Array logsumexp(const Array& x, const ReduceOptions& options = {});
/// Whether any element is nonzero.
Array any(const Array& x, const ReduceOptions& options = {});
/// Whether every element is nonzero.
Array all(const Array& x, const ReduceOptions& options = {});

}  // namespace weft
