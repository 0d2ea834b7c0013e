#include <algorithm>
#include <array>
#include <complex>
#include <limits>
#include <numbers>
#include <utility>

#include "array/expression/functions.hpp"
#include "array/expression/lookup.hpp"
#include "array/expression/operators.hpp"
#include "array/expression/parser.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "base/suggest.hpp"
#include "weft/complex.hpp"
#include "weft/expression.hpp"
#include "weft/manipulation.hpp"

namespace weft {
namespace expression {
namespace {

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

Value call_own(const ElementwiseFunction& function, std::span<const Value> arguments,
               std::span<const std::string_view> keywords) {
  if (!keywords.empty()) {
    fail(ErrorCode::invalid_argument, "{} takes no keywords, such as '{}'", function.name(),
         keywords[0]);
  }
  std::vector<Operand> operands;
  for (const Value& argument : arguments) operands.push_back(to_operand(argument, "an argument"));
  return {function.call(operands)};
}

Value value_of(const Operand& operand) {
  if (operand.number()) return {scalar_of(*operand.number())};
  if (!operand.weak()) return {operand.array()};
  const auto number = operand.array().item<std::complex<double>>();
  return {Complex{number.real(), number.imag()}};
}

Value subscript(const Value& base, const Value& index) {
  const auto* sequence = base.as<Sequence>();
  if (sequence == nullptr) return {take_at(to_array(base, "what is indexed"), to_selectors(index))};
  const std::int64_t position = to_integer(index, "the index of a list or a tuple");
  const std::int64_t size = std::ssize(sequence->items);
  if (position < -size || position >= size) {
    fail(ErrorCode::invalid_argument, "index {} is out of bounds for {} items", position, size);
  }
  return sequence->items[position < 0 ? position + size : position];
}

// `base[index] = value`, or with an operator before the `=`. It gives `base`.
Value store(std::string_view symbol, const Value& base, const Value& index, Value value) {
  const auto* target = base.as<Array>();
  if (target == nullptr) fail(ErrorCode::invalid_argument, "only an array can be written to");
  const std::vector<Selector> selectors = to_selectors(index);
  if (symbol != "=") {
    value =
        binary_operator(symbol.substr(0, symbol.size() - 1), {take_at(*target, selectors)}, value);
    const DType type = value.as<Array>()->dtype();
    if (arrays::kind_of(type) > arrays::kind_of(target->dtype())) {
      fail(ErrorCode::invalid_argument, "a result of type {} cannot be written in place to {}",
           name_of(type), name_of(target->dtype()));
    }
  }
  put_at(*target, selectors, to_operand(value, "what is assigned"));
  return base;
}

Value field(std::string_view name, const Sequence& record) {
  std::string names;
  for (std::size_t number = 0; number < record.fields.size(); ++number) {
    if (record.fields[number] == name) return record.items[number];
    names += formatted("{}{}", number > 0 ? ", " : "", record.fields[number]);
  }
  fail(ErrorCode::invalid_source, "unknown attribute '{}'; there are {}", name, names);
}

Value attribute(std::string_view name, const Value& base) {
  const auto* record = base.as<Sequence>();
  if (record != nullptr && !record->fields.empty()) return field(name, *record);
  const Array array = to_array(base, "what has an attribute");
  if (name == "T") return {transpose(array)};
  if (name == "mT") return {matrix_transpose(array)};
  if (name == "real") return {real(array)};
  if (name == "imag") return {imag(array)};
  if (name == "dtype") return {array.dtype()};
  if (name == "size") return {Scalar(Integer{array.size()})};
  if (name == "ndim") return {Scalar(Integer{array.ndim()})};
  if (name != "shape") {
    fail(ErrorCode::invalid_source,
         "unknown attribute '{}'; there are T, dtype, imag, mT, ndim, real, shape and size", name);
  }
  Sequence lengths;
  for (const std::int64_t length : array.shape())
    lengths.items.push_back({Scalar(Integer{length})});
  return {std::move(lengths)};
}

// A name's value is copied at each use, so names for sequences of sequences could double its size,
// or deepen it, without limit.
void require_bindable(const Value& value) {
  const auto* sequence = value.as<Sequence>();
  const auto nested = [](const Value& item) { return item.as<Sequence>() != nullptr; };
  if (sequence != nullptr && std::ranges::any_of(sequence->items, nested)) {
    fail(ErrorCode::invalid_argument, "a name cannot stand for a nested list; write array([...])");
  }
}

// Runs the statements of one source.
class Machine {
 public:
  Machine(const Variables& variables, const Functions& own) : variables_(variables), own_(own) {}

  // What `convert` makes of the last statement's value.
  template <class Convert>
  auto run(std::string_view text, Convert convert) {
    const Source source{"expression", std::string(text)};
    const std::vector<std::vector<Step>> statements = parse(source);
    std::vector<Value> stack;
    Location where;
    try {
      for (const std::vector<Step>& steps : statements) {
        stack.clear();
        for (const Step& step : steps) {
          where = step.token.where;
          const auto first = stack.end() - static_cast<std::ptrdiff_t>(step.count);
          std::vector<Value> inputs(std::make_move_iterator(first),
                                    std::make_move_iterator(stack.end()));
          stack.erase(first, stack.end());
          stack.push_back(perform(step, std::move(inputs)));
        }
      }
      return convert(stack.back());
    } catch (const Error& error) {
      fail_at(source, where, error.what(), error.code());
    }
  }

 private:
  Value call_named(std::string_view name, std::span<const Value> arguments,
                   std::span<const std::string_view> keywords) const {
    if (const auto own = own_.find(name); own != own_.end()) {
      return call_own(own->second, arguments, keywords);
    }
    if (const Function* function = function_named(name)) {
      return call_built_in(*function, arguments, keywords);
    }
    if (const std::optional<DType> dtype = dtype_named(name)) {
      return {astype(Call(name, "x", arguments, keywords).get(0, to_operand), *dtype)};
    }
    std::vector<std::string_view> names;
    for (const auto& [known, function] : own_) names.emplace_back(known);
    for (const Function& function : functions()) names.push_back(function.name);
    fail(ErrorCode::invalid_source, "unknown function '{}'{}", name, did_you_mean(name, names));
  }

  Value look_up(std::string_view name) const {
    if (locals_.contains(name)) return locals_.at(name);
    if (const auto variable = variables_.find(name); variable != variables_.end()) {
      return value_of(variable->second);
    }
    if (constants().contains(name)) return constants().at(name);
    if (const std::optional<DType> dtype = dtype_named(name)) return {*dtype};
    if (name == "np") fail(ErrorCode::invalid_source, "write functions without the 'np.'");
    if (function_named(name) || own_.contains(name)) {
      fail(ErrorCode::invalid_source, "'{}' is a function; give it arguments", name);
    }
    std::vector<std::string_view> names;
    names.reserve(locals_.size() + variables_.size() + constants().size());
    for (const auto& [known, value] : locals_) names.push_back(known);
    for (const auto& [known, operand] : variables_) names.emplace_back(known);
    for (const auto& [known, value] : constants()) names.push_back(known);
    fail(ErrorCode::invalid_source, "unknown name '{}'{}", name, did_you_mean(name, names));
  }

  Value atom(const Token& token) const {
    if (token.imaginary) return {Complex{0, real_of(token.number)}};
    switch (token.kind) {
      case Token::Kind::number: return {token.number};
      case Token::Kind::string: return {token.text.substr(1, token.text.size() - 2)};
      case Token::Kind::name: return look_up(token.text);
      default: return {ellipsis};
    }
  }

  Value call(const Step& step, std::vector<Value> arguments) const {
    const std::string_view name = step.token.text;
    // As methods, these two also take their tuple spread out: a.reshape(2, 3).
    if (step.kind == Step::Kind::method && (name == "reshape" || name == "transpose") &&
        arguments.size() > 2 && step.keywords.empty()) {
      arguments = {arguments[0], Value{Sequence{{arguments.begin() + 1, arguments.end()}}}};
    }
    return call_named(name, arguments, step.keywords);
  }

  Value perform(const Step& step, std::vector<Value> inputs) {
    const std::string_view text = step.token.text;
    switch (step.kind) {
      case Step::Kind::atom: return atom(step.token);
      case Step::Kind::omitted: return {None{}};
      case Step::Kind::unary: return unary_operator(text, inputs[0]);
      case Step::Kind::binary:
        return text == "@" ? call_named("matmul", inputs, {})
                           : binary_operator(text, inputs[0], inputs[1]);
      case Step::Kind::tuple: return {Sequence{std::move(inputs)}};
      case Step::Kind::list: return {Sequence{std::move(inputs), true}};
      case Step::Kind::slice: return {to_slice(inputs[0], inputs[1], inputs[2])};
      case Step::Kind::subscript: return subscript(inputs[0], inputs[1]);
      case Step::Kind::attribute: return attribute(text, inputs[0]);
      case Step::Kind::bind: require_bindable(inputs[0]); return locals_[text] = inputs[0];
      case Step::Kind::store: return store(text, inputs[0], inputs[1], std::move(inputs[2]));
      case Step::Kind::call:
      case Step::Kind::method: break;
    }
    return call(step, std::move(inputs));
  }

  const Variables& variables_;
  const Functions& own_;
  std::map<std::string_view, Value> locals_;
};

bool is_tuple_of_arrays(const Value& value) {
  const auto* tuple = value.as<Sequence>();
  return tuple != nullptr && !tuple->is_list &&
         std::ranges::any_of(tuple->items,
                             [](const Value& item) { return item.as<Array>() != nullptr; });
}

Array one_array(const Value& value) {
  const auto* tuple = value.as<Sequence>();
  const auto fits = [&](const Value& item) {
    return to_array(item, "the result").shape() == to_array(tuple->items[0], "the result").shape();
  };
  if (is_tuple_of_arrays(value) && !std::ranges::all_of(tuple->items, fits)) {
    fail(ErrorCode::invalid_argument, "the result is a tuple of {} arrays; pick one, as with [0]",
         tuple->items.size());
  }
  return to_array(value, "the result");
}

std::vector<Array> all_arrays(const Value& value) {
  if (is_tuple_of_arrays(value)) return to_arrays(value, "the result");
  return {to_array(value, "the result")};
}

}  // namespace
}  // namespace expression

Array evaluate(std::string_view text, const Variables& variables) {
  return evaluate(text, variables, {});
}

Array evaluate(std::string_view text, const Variables& variables, const Functions& functions) {
  return expression::Machine(variables, functions).run(text, expression::one_array);
}

std::vector<Array> evaluate_all(std::string_view text, const Variables& variables,
                                const Functions& functions) {
  return expression::Machine(variables, functions).run(text, expression::all_arrays);
}

}  // namespace weft
