// The element-wise functions of weft/ops.hpp, but for the comparisons.

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/ops.hpp"

namespace weft {

using arrays::Function;

namespace {

Array unary(Function function, const Operand& x) { return arrays::apply(function, {&x}); }

Array binary(Function function, const Operand& a, const Operand& b) {
  return arrays::apply(function, {&a, &b});
}

// Whether `bound` is a number beyond the integer type of `x`, on the side that `sign` gives.
bool lies_beyond(const Operand& bound, const Operand& x, int sign) {
  if (!bound.number() || x.number()) return false;
  return !arrays::fits(*bound.number(), arrays::common_type("clip", {&x})) &&
         bound.number()->as_real() * sign > 0;
}

}  // namespace

Array negative(const Operand& x) { return unary(Function::negative, x); }
Array positive(const Operand& x) { return unary(Function::copy, x); }
Array reciprocal(const Operand& x) { return divide(1, x); }
Array abs(const Operand& x) { return unary(Function::abs, x); }
Array sign(const Operand& x) { return unary(Function::sign, x); }
Array square(const Operand& x) { return unary(Function::square, x); }
Array floor(const Operand& x) { return unary(Function::floor, x); }
Array ceil(const Operand& x) { return unary(Function::ceil, x); }
Array round(const Operand& x) {
  // Unlike `floor` and its kin, NumPy's `round` makes floats of booleans.
  if (arrays::common_type("round", {&x}) == DType::boolean) return astype(x, DType::f16);
  return unary(Function::round, x);
}
Array trunc(const Operand& x) { return unary(Function::trunc, x); }
Array sqrt(const Operand& x) { return unary(Function::sqrt, x); }
Array rsqrt(const Operand& x) { return unary(Function::rsqrt, x); }
Array cbrt(const Operand& x) { return unary(Function::cbrt, x); }
Array exp(const Operand& x) { return unary(Function::exp, x); }
Array exp2(const Operand& x) { return unary(Function::exp2, x); }
Array expm1(const Operand& x) { return unary(Function::expm1, x); }
Array log(const Operand& x) { return unary(Function::log, x); }
Array log2(const Operand& x) { return unary(Function::log2, x); }
Array log10(const Operand& x) { return unary(Function::log10, x); }
Array log1p(const Operand& x) { return unary(Function::log1p, x); }
Array erf(const Operand& x) { return unary(Function::erf, x); }
Array sin(const Operand& x) { return unary(Function::sin, x); }
Array cos(const Operand& x) { return unary(Function::cos, x); }
Array tan(const Operand& x) { return unary(Function::tan, x); }
Array asin(const Operand& x) { return unary(Function::asin, x); }
Array acos(const Operand& x) { return unary(Function::acos, x); }
Array atan(const Operand& x) { return unary(Function::atan, x); }
Array sinh(const Operand& x) { return unary(Function::sinh, x); }
Array cosh(const Operand& x) { return unary(Function::cosh, x); }
Array tanh(const Operand& x) { return unary(Function::tanh, x); }
Array asinh(const Operand& x) { return unary(Function::asinh, x); }
Array acosh(const Operand& x) { return unary(Function::acosh, x); }
Array atanh(const Operand& x) { return unary(Function::atanh, x); }
Array invert(const Operand& x) { return unary(Function::invert, x); }
Array logical_not(const Operand& x) { return unary(Function::logical_not, x); }
Array isnan(const Operand& x) { return unary(Function::isnan, x); }
Array isinf(const Operand& x) { return unary(Function::isinf, x); }
Array isfinite(const Operand& x) { return unary(Function::isfinite, x); }

Array add(const Operand& a, const Operand& b) { return binary(Function::add, a, b); }
Array subtract(const Operand& a, const Operand& b) { return binary(Function::subtract, a, b); }
Array multiply(const Operand& a, const Operand& b) { return binary(Function::multiply, a, b); }
Array divide(const Operand& a, const Operand& b) { return binary(Function::divide, a, b); }
Array floor_divide(const Operand& a, const Operand& b) {
  return binary(Function::floor_divide, a, b);
}
Array remainder(const Operand& a, const Operand& b) { return binary(Function::remainder, a, b); }
Array minimum(const Operand& a, const Operand& b) { return binary(Function::minimum, a, b); }
Array maximum(const Operand& a, const Operand& b) { return binary(Function::maximum, a, b); }
Array atan2(const Operand& y, const Operand& x) { return binary(Function::atan2, y, x); }
Array hypot(const Operand& a, const Operand& b) { return binary(Function::hypot, a, b); }
Array logaddexp(const Operand& a, const Operand& b) { return binary(Function::logaddexp, a, b); }
Array bitwise_and(const Operand& a, const Operand& b) {
  return binary(Function::bitwise_and, a, b);
}
Array bitwise_or(const Operand& a, const Operand& b) { return binary(Function::bitwise_or, a, b); }
Array bitwise_xor(const Operand& a, const Operand& b) {
  return binary(Function::bitwise_xor, a, b);
}
Array left_shift(const Operand& a, const Operand& b) { return binary(Function::left_shift, a, b); }
Array right_shift(const Operand& a, const Operand& b) {
  return binary(Function::right_shift, a, b);
}
Array logical_and(const Operand& a, const Operand& b) {
  return binary(Function::logical_and, a, b);
}
Array logical_or(const Operand& a, const Operand& b) { return binary(Function::logical_or, a, b); }
Array logical_xor(const Operand& a, const Operand& b) {
  return binary(Function::logical_xor, a, b);
}

Array relu(const Operand& x) { return maximum(x, 0); }

Array clip(const Operand& x, const Operand& low, const Operand& high) {
  const Operand raised = lies_beyond(low, x, -1) ? x : maximum(x, low);
  if (!lies_beyond(high, raised, 1)) return minimum(raised, high);
  return copy(raised.array());
}

Array where(const Operand& condition, const Operand& a, const Operand& b) {
  const DType type = arrays::common_type("where", {&a, &b});
  return arrays::apply_as("where", Function::where, {&condition, &a, &b}, type, type);
}

Array pow(const Operand& a, const Operand& b) {
  const DType type = arrays::common_type("pow", {&a, &b});
  if (!b.number() || type == DType::boolean) return binary(Function::pow, a, b);
  const double exponent = b.number()->as_real();
  const auto shortcut = [&](Function function) {
    return arrays::apply_as("pow", function, {&a}, type, type);
  };
  if (exponent < 0 && arrays::is_integer(type)) {
    fail(ErrorCode::invalid_argument, "pow: an integer cannot be raised to the negative power {}",
         arrays::text_of(*b.number()));
  }
  if (exponent == 0.5) return shortcut(Function::sqrt);
  if (exponent == 1) return shortcut(Function::copy);
  if (exponent == 2) return shortcut(Function::square);
  if (exponent == 3) return shortcut(Function::cube);
  if (exponent == 4) return shortcut(Function::fourth_power);
  if (exponent == -1) return divide(1, a);
  return binary(Function::pow, a, b);
}

}  // namespace weft
