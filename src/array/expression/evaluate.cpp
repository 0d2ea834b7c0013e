#include <algorithm>
#include <array>
#include <complex>
#include <limits>
#include <numbers>
#include <utility>

#include "array/expression/functions.hpp"
#include "array/expression/parser.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
#include "weft/complex.hpp"
#include "weft/expression.hpp"
#include "weft/ops.hpp"

namespace weft {
namespace expression {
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

const std::map<std::string_view, Value>& constants() {
  static const std::map<std::string_view, Value> table = {
      {"True", {Scalar(true)}},
      {"False", {Scalar(false)}},
      {"None", {None{}}},
      {"newaxis", {None{}}},
      {"pi", {Scalar(std::numbers::pi)}},
      {"e", {Scalar(std::numbers::e)}},
      {"inf", {Scalar(std::numeric_limits<double>::infinity())}},
      {"nan", {Scalar(std::numeric_limits<double>::quiet_NaN())}},
  };
  return table;
}

const Function* function_named(std::string_view name) {
  const auto found = std::ranges::find(functions(), name, &Function::name);
  return found == functions().end() ? nullptr : &*found;
}

Value call_named(std::string_view name, std::span<const Value> arguments,
                 std::span<const std::string_view> keywords) {
  if (const Function* function = function_named(name)) {
    return function->body(Call(name, function->signature, arguments, keywords)).value;
  }
  if (const std::optional<DType> dtype = dtype_named(name)) {
    return {astype(Call(name, "x", arguments, keywords).get(0, to_operand), *dtype)};
  }
  std::vector<std::string_view> names;
  for (const Function& function : functions()) names.push_back(function.name);
  fail(ErrorCode::invalid_source, "unknown function '{}'{}", name, did_you_mean(name, names));
}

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

Value look_up(std::string_view name, const Variables& variables) {
  if (const auto variable = variables.find(name); variable != variables.end()) {
    const Operand& operand = variable->second;
    if (operand.number()) return {scalar_of(*operand.number())};
    return operand.weak() ? value_of(operand.array().item<std::complex<double>>())
                          : Value{operand.array()};
  }
  if (constants().contains(name)) return constants().at(name);
  if (const std::optional<DType> dtype = dtype_named(name)) return {*dtype};
  if (name == "np") fail(ErrorCode::invalid_source, "write functions without the 'np.'");
  if (function_named(name)) {
    fail(ErrorCode::invalid_source, "'{}' is a function; give it arguments", name);
  }
  std::vector<std::string_view> names;
  for (const auto& [known, operand] : variables) names.emplace_back(known);
  for (const auto& [known, value] : constants()) names.push_back(known);
  fail(ErrorCode::invalid_source, "unknown name '{}'{}", name, did_you_mean(name, names));
}

Value atom(const Token& token, const Variables& variables) {
  switch (token.kind) {
    case Token::Kind::number:
      return token.imaginary ? Value{Complex{0, real_of(token.number)}} : Value{token.number};
    case Token::Kind::string: return {token.text.substr(1, token.text.size() - 2)};
    case Token::Kind::name: return look_up(token.text, variables);
    default: return {ellipsis};
  }
}

Value unary(std::string_view symbol, const Value& operand) {
  if (const auto* scalar = operand.as<Scalar>()) return {scalar_unary(symbol, *scalar)};
  if (operand.as<Complex>() && symbol != "~") {
    return symbol == "-" ? value_of(-*complex_in(operand)) : operand;
  }
  const Array array = to_array(operand, "the operand");
  return {symbol == "-" ? -array : symbol == "~" ? ~array : +array};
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

Value binary(std::string_view symbol, const Value& left, const Value& right) {
  for (const auto& [known, apply] : binary_operators) {
    if (symbol != known) continue;
    if (left.as<Scalar>() && right.as<Scalar>()) {
      return {scalar_binary(symbol, *left.as<Scalar>(), *right.as<Scalar>())};
    }
    if (complex_in(left) && complex_in(right)) {
      return complex_binary(symbol, *complex_in(left), *complex_in(right));
    }
    return {apply(operand_beside(symbol, left, right), operand_beside(symbol, right, left))};
  }
  return call_named("matmul", std::array{left, right}, {});
}

Value subscript(const Value& base, const Value& index) {
  const auto* sequence = base.as<Sequence>();
  if (sequence == nullptr) return {to_array(base, "what is indexed").subscript(to_indices(index))};
  const std::int64_t position = to_integer(index, "the index of a list or a tuple");
  const std::int64_t size = std::ssize(sequence->items);
  if (position < -size || position >= size) {
    fail(ErrorCode::invalid_argument, "index {} is out of bounds for {} items", position, size);
  }
  return sequence->items[position < 0 ? position + size : position];
}

Value attribute(std::string_view name, const Value& base) {
  const Array array = to_array(base, "what has an attribute");
  if (name == "T") return {transpose(array)};
  if (name == "real") return {real(array)};
  if (name == "imag") return {imag(array)};
  if (name == "dtype") return {array.dtype()};
  if (name == "size") return {Scalar(Integer{array.size()})};
  if (name == "ndim") return {Scalar(Integer{array.ndim()})};
  if (name != "shape") {
    fail(ErrorCode::invalid_source,
         "unknown attribute '{}'; there are T, dtype, imag, ndim, real, shape and size", name);
  }
  Sequence lengths;
  for (const std::int64_t length : array.shape())
    lengths.items.push_back({Scalar(Integer{length})});
  return {std::move(lengths)};
}

Value call(const Step& step, std::vector<Value> arguments) {
  const std::string_view name = step.token.text;
  // As methods, these two also take their tuple spread out: a.reshape(2, 3).
  if (step.kind == Step::Kind::method && (name == "reshape" || name == "transpose") &&
      arguments.size() > 2 && step.keywords.empty()) {
    arguments = {arguments[0], Value{Sequence{{arguments.begin() + 1, arguments.end()}}}};
  }
  return call_named(name, arguments, step.keywords);
}

Value perform(const Step& step, std::vector<Value> inputs, const Variables& variables) {
  switch (step.kind) {
    case Step::Kind::atom: return atom(step.token, variables);
    case Step::Kind::omitted: return {None{}};
    case Step::Kind::unary: return unary(step.token.text, inputs[0]);
    case Step::Kind::binary: return binary(step.token.text, inputs[0], inputs[1]);
    case Step::Kind::tuple: return {Sequence{std::move(inputs)}};
    case Step::Kind::list: return {Sequence{std::move(inputs), true}};
    case Step::Kind::slice: return {to_slice(inputs[0], inputs[1], inputs[2])};
    case Step::Kind::subscript: return subscript(inputs[0], inputs[1]);
    case Step::Kind::attribute: return attribute(step.token.text, inputs[0]);
    case Step::Kind::call:
    case Step::Kind::method: break;
  }
  return call(step, std::move(inputs));
}

Array run(const Source& source, const Variables& variables) {
  const std::vector<Step> steps = parse(source);
  std::vector<Value> stack;
  Location where;
  try {
    for (const Step& step : steps) {
      where = step.token.where;
      const auto first = stack.end() - static_cast<std::ptrdiff_t>(step.count);
      std::vector<Value> inputs(std::make_move_iterator(first),
                                std::make_move_iterator(stack.end()));
      stack.erase(first, stack.end());
      stack.push_back(perform(step, std::move(inputs), variables));
    }
    return to_array(stack.back(), "the result");
  } catch (const Error& error) {
    fail_at(source, where, error.what(), error.code());
  }
}

}  // namespace
}  // namespace expression

Array evaluate(std::string_view text, const Variables& variables) {
  return expression::run({"expression", std::string(text)}, variables);
}

}  // namespace weft
