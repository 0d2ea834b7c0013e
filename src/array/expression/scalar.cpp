#include "array/expression/scalar.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <limits>
#include <optional>

#include "base/misuse.hpp"

namespace weft::expression {
namespace {

constexpr int integer_bits = 128;

[[noreturn]] void overflow() {
  fail(ErrorCode::limit_exceeded, "the integer result exceeds the limit of {} bits; use a float",
       integer_bits);
}

bool is_real(const Scalar& scalar) { return std::holds_alternative<double>(scalar); }

Integer integer_of(const Scalar& scalar) {
  return std::visit([](auto value) { return static_cast<Integer>(value); }, scalar);
}

Integer sum(Integer left, Integer right) {
  Integer result = 0;
  if (__builtin_add_overflow(left, right, &result)) overflow();
  return result;
}

Integer difference(Integer left, Integer right) {
  Integer result = 0;
  if (__builtin_sub_overflow(left, right, &result)) overflow();
  return result;
}

Integer product(Integer left, Integer right) {
  Integer result = 0;
  if (__builtin_mul_overflow(left, right, &result)) overflow();
  return result;
}

Integer power(Integer base, Integer exponent) {
  Integer result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = product(result, base);
    if (exponent > 1) base = product(base, base);
  }
  return result;
}

Integer integer_binary(std::string_view symbol, Integer left, Integer right) {
  if (symbol == "+") return sum(left, right);
  if (symbol == "-") return difference(left, right);
  if (symbol == "*") return product(left, right);
  if (symbol == "**") return power(left, right);
  if (symbol == "&") return left & right;
  if (symbol == "|") return left | right;
  if (symbol == "^") return left ^ right;
  if (symbol == "<<" || symbol == ">>") {
    if (right < 0) fail(ErrorCode::invalid_argument, "the shift count is negative");
    if (symbol == ">>") return left >> std::min<Integer>(right, integer_bits - 1);
    return left == 0 ? 0 : product(left, power(2, right));
  }
  if (right == -1) return symbol == "%" ? 0 : difference(0, left);
  const bool rounded_up = left % right != 0 && (left < 0) != (right < 0);
  if (symbol == "%") return left % right + (rounded_up ? right : 0);
  return left / right - (rounded_up ? 1 : 0);
}

double real_power(double base, double exponent) {
  const double result = std::pow(base, exponent);
  if (std::isfinite(base) && std::isfinite(exponent) && !std::isfinite(result)) {
    fail(ErrorCode::invalid_argument, "({}) ** {} is not a finite real number", base, exponent);
  }
  return result;
}

double real_binary(std::string_view symbol, double left, double right) {
  if (symbol == "+") return left + right;
  if (symbol == "-") return left - right;
  if (symbol == "*") return left * right;
  if (symbol == "/") return left / right;
  if (symbol == "**") return real_power(left, right);
  if (symbol != "%" && symbol != "//") {
    fail(ErrorCode::invalid_argument, "'{}' takes integers, not floats", symbol);
  }
  const double truncated = std::fmod(left, right);
  const bool rounded_up = truncated != 0 && (truncated < 0) != (right < 0);
  if (symbol == "%") {
    return truncated == 0 ? std::copysign(0.0, right) : truncated + (rounded_up ? right : 0);
  }
  const double quotient = std::round((left - truncated) / right) - (rounded_up ? 1 : 0);
  return quotient == 0 ? std::copysign(0.0, left / right) : quotient;
}

/// Exact, even between an integer and the float that it rounds to.
std::partial_ordering order_of(const Scalar& left, const Scalar& right) {
  if (!is_real(left) && !is_real(right)) return integer_of(left) <=> integer_of(right);
  const std::partial_ordering rounded = real_of(left) <=> real_of(right);
  if (rounded != 0 || std::abs(real_of(left)) >= std::ldexp(1.0, integer_bits - 1)) return rounded;
  return integer_of(left) <=> integer_of(right);
}

std::optional<bool> compare(std::string_view symbol, const Scalar& left, const Scalar& right) {
  const std::partial_ordering order = order_of(left, right);
  if (symbol == "==") return order == 0;
  if (symbol == "!=") return order != 0;
  if (symbol == "<") return order < 0;
  if (symbol == "<=") return order <= 0;
  if (symbol == ">") return order > 0;
  if (symbol == ">=") return order >= 0;
  return std::nullopt;
}

}  // namespace

Scalar scalar_of(Number number) {
  switch (number.kind()) {
    case Number::Kind::boolean: return number.as_unsigned() != 0;
    case Number::Kind::signed_integer: return Integer{number.as_signed()};
    case Number::Kind::unsigned_integer: return Integer{number.as_unsigned()};
    case Number::Kind::real: break;
  }
  return number.as_real();
}

bool fits_number(const Scalar& scalar) {
  const Integer* integer = std::get_if<Integer>(&scalar);
  return integer == nullptr || (*integer >= std::numeric_limits<std::int64_t>::min() &&
                                *integer <= std::numeric_limits<std::uint64_t>::max());
}

Number number_of(const Scalar& scalar) {
  if (!fits_number(scalar)) {
    fail(Misuse::overflow, "the integer {} does not fit in 64 bits; write it as a float",
         real_of(scalar));
  }
  if (const bool* truth = std::get_if<bool>(&scalar)) return *truth;
  if (is_real(scalar)) return real_of(scalar);
  const Integer integer = integer_of(scalar);
  if (integer > std::numeric_limits<std::int64_t>::max())
    return static_cast<std::uint64_t>(integer);
  return static_cast<std::int64_t>(integer);
}

double real_of(const Scalar& scalar) {
  return std::visit([](auto value) { return static_cast<double>(value); }, scalar);
}

Scalar scalar_unary(std::string_view symbol, const Scalar& operand) {
  if (is_real(operand)) {
    if (symbol == "~") fail(ErrorCode::invalid_argument, "'~' takes an integer, not a float");
    return symbol == "-" ? -real_of(operand) : real_of(operand);
  }
  const Integer value = integer_of(operand);
  if (symbol == "~") return ~value;
  return symbol == "-" ? difference(0, value) : value;
}

Scalar scalar_binary(std::string_view symbol, const Scalar& left, const Scalar& right) {
  if (const std::optional<bool> truth = compare(symbol, left, right)) return *truth;
  if ((symbol == "/" || symbol == "//" || symbol == "%") && real_of(right) == 0) {
    fail(ErrorCode::invalid_argument, "division by zero");
  }
  if (is_real(left) || is_real(right) || symbol == "/" || (symbol == "**" && real_of(right) < 0)) {
    return real_binary(symbol, real_of(left), real_of(right));
  }
  const Integer result = integer_binary(symbol, integer_of(left), integer_of(right));
  const bool logical = std::holds_alternative<bool>(left) && std::holds_alternative<bool>(right) &&
                       (symbol == "&" || symbol == "|" || symbol == "^");
  return logical ? Scalar(result != 0) : Scalar(result);
}

}  // namespace weft::expression
