#include "array/expression/operators.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <optional>
#include <utility>

#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/ops.hpp"

namespace weft::expression {
namespace {

using Binary = Array (*)(const Operand&, const Operand&);

constexpr auto binary_operators = std::to_array<std::pair<std::string_view, Binary>>({
    {"+", add},
    {"-", subtract},
    {"*", multiply},
    {"/", divide},
    {"//", floor_divide},
    {"%", remainder},
    {"**", pow},
    {"&", bitwise_and},
    {"|", bitwise_or},
    {"^", bitwise_xor},
    {"<<", left_shift},
    {">>", right_shift},
    {"==", equal},
    {"!=", not_equal},
    {"<", less},
    {"<=", less_equal},
    {">", greater},
    {">=", greater_equal},
});

Value value_of(std::complex<double> number) { return {Complex{number.real(), number.imag()}}; }

std::optional<std::complex<double>> complex_in(const Value& value) {
  if (const auto* number = value.as<Complex>()) return {{number->real, number->imaginary}};
  if (const auto* scalar = value.as<Scalar>()) return real_of(*scalar);
  return std::nullopt;
}

Value complex_binary(std::string_view symbol, std::complex<double> left,
                     std::complex<double> right) {
  if (symbol == "+") return value_of(left + right);
  if (symbol == "-") return value_of(left - right);
  if (symbol == "*") return value_of(left * right);
  if (symbol == "/" && right == 0.0) fail(ErrorCode::invalid_argument, "division by zero");
  if (symbol == "/") return value_of(left / right);
  if (symbol == "**") {
    // A whole power is a product, as in Python, so that 1j**2 is exact.
    const bool whole = right == std::trunc(right.real()) && std::abs(right.real()) <= 100;
    if (!whole) return value_of(std::pow(left, right));
    std::complex<double> power = 1;
    for (int step = 0; step < std::abs(right.real()); ++step) power *= left;
    return right.real() < 0 ? complex_binary("/", 1, power) : value_of(power);
  }
  if (symbol == "==" || symbol == "!=") return {Scalar((left == right) == (symbol == "=="))};
  fail(ErrorCode::invalid_argument, "'{}' does not take complex numbers", symbol);
}

/// An operator's operand. An integer too wide for any element can still meet floats, divide, and be
/// compared.
Operand operand_beside(std::string_view symbol, const Value& value, const Value& other) {
  const auto* scalar = value.as<Scalar>();
  const auto* array = other.as<Array>();
  if (scalar && !fits_number(*scalar) && array) {
    constexpr auto comparisons =
        std::to_array<std::string_view>({"<", "<=", ">", ">=", "==", "!="});
    if (symbol == "/" || arrays::is_inexact(array->dtype())) return real_of(*scalar);
    // It lies beyond every element, which its rounded value might not.
    if (std::ranges::count(comparisons, symbol) > 0) return 2 * real_of(*scalar);
  }
  if (value.as<Sequence>() && !array) {
    fail(ErrorCode::invalid_argument,
         "Python's operators do not work on each item of a list or a tuple; write array([...])");
  }
  return to_operand(value, "the operand");
}

}  // namespace

Value unary_operator(std::string_view symbol, const Value& operand) {
  if (const auto* scalar = operand.as<Scalar>()) return {scalar_unary(symbol, *scalar)};
  if (operand.as<Complex>() && symbol != "~") {
    return symbol == "-" ? value_of(-*complex_in(operand)) : operand;
  }
  const Array array = to_array(operand, "the operand");
  return {symbol == "-" ? -array : symbol == "~" ? ~array : +array};
}

Value binary_operator(std::string_view symbol, const Value& left, const Value& right) {
  if (left.as<Scalar>() && right.as<Scalar>()) {
    return {scalar_binary(symbol, *left.as<Scalar>(), *right.as<Scalar>())};
  }
  if (complex_in(left) && complex_in(right)) {
    return complex_binary(symbol, *complex_in(left), *complex_in(right));
  }
  const Binary apply =
      std::ranges::find(binary_operators, symbol, &std::pair<std::string_view, Binary>::first)
          ->second;
  return {apply(operand_beside(symbol, left, right), operand_beside(symbol, right, left))};
}

}  // namespace weft::expression
