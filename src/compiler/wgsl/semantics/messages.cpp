#include "compiler/wgsl/semantics/messages.hpp"

#include <algorithm>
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

// A plain integer is shown in full, even if an i32 would not hold it.
Value shown_value(Context& context, const Expression& argument) {
  Value value = lower_value(context, argument);
  if (value.type()->is_scalar() && value.type()->scalar == Scalar::abstract_int &&
      value.node->bits() >> 31 != 0) {
    value = cast(context, value, Scalar::i64);
  }
  value = concretized(context, value);
  require_printable(context, value.type(), value.location);
  return value;
}

// What the right side of `&&` or `||` reads is visible only in the branch that evaluates it, where
// it decides the result. So the assertion is repeated there, for its report to show those values.
class Echoes {
 public:
  /// Only the nodes from `first_node` on belong to the assertion's condition.
  Echoes(ir::Builder& builder, const Node& assertion, std::size_t first_node)
      : builder_(builder), assertion_(assertion), first_node_(first_node) {}

  /// `needed` is a value of `block` without which the assertion fails.
  void add(Node* needed, ir::Block& block) {
    if (needed->id < first_node_ || ++visited_ > most_visited) return;
    if (needed->op == Op::bit_and) {
      for (Node* operand : needed->operands) add(operand, block);
      return;
    }
    const Node* result = needed->op == Op::load ? needed->operands[0] : nullptr;
    if (result == nullptr || result->op != Op::variable || result->id < first_node_) return;
    Node& choice = *std::find(block.rbegin(), block.rend(), needed)[1];
    const bool is_and = !choice.blocks[0].empty();
    ir::Block& branch = choice.blocks[is_and ? 0 : 1];
    Node* left = choice.operands[0];
    Node* right = branch.back()->operands[1];
    if (is_and) add(left, block);
    add(right, branch);
    builder_.inside(branch, [&] {
      Node* both = builder_.op(is_and ? Op::bit_and : Op::bit_or, {left, right});
      builder_.statement(Op::assert_, {both})->name = assertion_.name;
    });
  }

 private:
  static constexpr int most_visited = 16;

  ir::Builder& builder_;
  const Node& assertion_;
  std::size_t first_node_;
  int visited_ = 0;
};

}  // namespace

Value lower_message(Context& context, const Expression& call) {
  const bool asserts = call.name == "assert";
  std::span<Expression* const> rest = call.operands;
  if (!call.template_arguments.empty() || rest.empty()) {
    context.fail(call.location, "'{}' must be written {}", call.name,
                 asserts ? R"(assert(condition) or assert(condition, "format", values...))"
                         : R"(print(values...) or print("format", values...))");
  }
  const std::size_t first_node = context.builder.module.node_count();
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
  if (asserts && node->operands.size() == 1) {
    Echoes(context.builder, *node, first_node).add(node->operands[0], *context.builder.block);
  }
  return {node, Stage::runtime, call.location};
}

}  // namespace weft::wgsl
