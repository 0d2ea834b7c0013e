#include "compiler/wgsl/semantics/messages.hpp"

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/format_string.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

// The lexer has seen to it that a character follows each backslash.
std::string unescaped(Context& context, const Expression& string) {
  constexpr std::string_view escapes = "nt\\\"";
  const std::string_view written = string.name.substr(1, string.name.size() - 2);
  std::string text;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (written[i] != '\\') {
      text += written[i];
      continue;
    }
    const std::size_t escape = escapes.find(written[++i]);
    if (escape == std::string_view::npos) {
      context.fail(string.location, R"(a string's only escapes are \n, \t, \\ and \")");
    }
    text += "\n\t\\\""[escape];
  }
  return text;
}

std::string checked_format(Context& context, const Expression& string, std::size_t values) {
  std::string format = unescaped(context, string);
  const std::optional<ir::FormatString> parsed = ir::parse_format(format);
  if (!parsed) {
    context.fail(string.location,
                 "a format has {{}} or {{:x}} for each value, and {{{{ or }}}} for a brace");
  }
  if (const std::size_t places = parsed->hexadecimal.size(); places != values) {
    context.fail(string.location, "this format has places for {} value{}, but is given {}", places,
                 places == 1 ? "" : "s", values);
  }
  return format;
}

// A plain number is shown in full, even if an i32 or an f32 would not hold it.
Value shown_value(Context& context, const Expression& argument) {
  Value value = lower_value(context, argument);
  if (value.type()->is_scalar() && value.type()->scalar == Scalar::abstract_int &&
      value.node->bits() >> 31 != 0) {
    value = cast(context, value, Scalar::i64);
  }
  value = concretized(context, value);
  require_constructible(context, value.type(), "a value to show", value.location);
  return value;
}

}  // namespace

Value lower_message(Context& context, const Expression& call) {
  const bool asserts = call.name == "assert";
  std::span<Expression* const> rest = call.operands;
  if (!call.template_arguments.empty() || rest.empty()) {
    context.fail(call.location, "'{}' must be written {}", call.name,
                 asserts ? R"(assert(condition) or assert(condition, "format", values...))"
                         : R"(print(values...) or print("format", values...))");
  }
  std::vector<Node*> operands;
  if (asserts) {
    operands.push_back(converted(context, lower_value(context, *rest[0]),
                                 context.types.scalar(Scalar::boolean), "an assertion")
                           .node);
    rest = rest.subspan(1);
  }
  std::string format;
  if (!rest.empty() && rest[0]->kind == Expression::Kind::string) {
    format = checked_format(context, *rest[0], rest.size() - 1);
    rest = rest.subspan(1);
  } else {
    for (std::size_t i = 0; i < rest.size(); ++i) format += i == 0 ? "{}" : " {}";
  }
  std::uint64_t scalars = 0;
  for (const Expression* argument : rest) {
    const Value value = shown_value(context, *argument);
    scalars += value.type()->leaves;
    context.reporter.require_within(limits::shown_scalars, scalars, value.location);
    operands.push_back(value.node);
  }
  Node* node =
      context.at(call.location).statement(asserts ? Op::assert_ : Op::print, std::move(operands));
  node->name = std::move(format);
  return {node, Stage::runtime, call.location};
}

}  // namespace weft::wgsl
