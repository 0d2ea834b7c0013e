#include "compiler/wgsl/semantics/operators.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "compiler/ir/overload.hpp"
#include "compiler/wgsl/semantics/constant_rules.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

constexpr std::size_t most_arguments = 4;

Op op_of(Symbol symbol, bool has_matrix) {
  switch (symbol) {
    case Symbol::plus:
    case Symbol::plus_plus:
    case Symbol::plus_equal: return has_matrix ? Op::matrix_add : Op::add;
    case Symbol::minus:
    case Symbol::minus_minus:
    case Symbol::minus_equal: return has_matrix ? Op::matrix_subtract : Op::subtract;
    case Symbol::star:
    case Symbol::star_equal: return has_matrix ? Op::matrix_multiply : Op::multiply;
    case Symbol::slash:
    case Symbol::slash_equal: return Op::divide;
    case Symbol::percent:
    case Symbol::percent_equal: return Op::remainder;
    case Symbol::and_:
    case Symbol::and_equal: return Op::bit_and;
    case Symbol::or_:
    case Symbol::or_equal: return Op::bit_or;
    case Symbol::xor_:
    case Symbol::xor_equal: return Op::bit_xor;
    case Symbol::shift_left:
    case Symbol::shift_left_equal: return Op::shift_left;
    case Symbol::shift_right:
    case Symbol::shift_right_equal: return Op::shift_right;
    case Symbol::equal_equal: return Op::equal;
    case Symbol::not_equal: return Op::not_equal;
    case Symbol::less: return Op::less;
    case Symbol::less_equal: return Op::less_equal;
    case Symbol::greater: return Op::greater;
    default: return Op::greater_equal;
  }
}

std::string_view advice_for(Op op, const Type* left, const Type* right) {
  const auto is_numbers = [](const Type* type) { return type->is_scalar() || type->is_vector(); };
  if (left->is_handle() || right->is_handle()) return "";
  if (left->is_pointer() || right->is_pointer()) return "; read through a pointer with '*'";
  if (!is_numbers(left) || !is_numbers(right)) return "";
  if (op == Op::shift_left || op == Op::shift_right) {
    return "; it shifts an integer by a u32, or a vector of them by a vector of u32";
  }
  const bool agree =
      ir::converts_to(left->scalar, right->scalar) || ir::converts_to(right->scalar, left->scalar);
  return agree ? "" : "; convert one side to the other's type";
}

// Whether it is better to run `block` in any case than to branch around it.
bool is_cheap_and_pure(const ir::Block& block) {
  constexpr std::size_t most_instructions = 12;
  const auto is_harmless = [](const Node* node) {
    if (node->op == Op::load) return node->operands[0]->op == Op::variable;
    if (node->op == Op::divide || node->op == Op::remainder) return false;
    return node->op == Op::extract || node->op == Op::convert ||
           (node->op >= Op::negate && node->op <= Op::max);
  };
  return block.size() <= most_instructions && std::all_of(block.begin(), block.end(), is_harmless);
}

}  // namespace

std::optional<Value> apply_overload(Context& context, Op op, std::string_view name,
                                    std::span<const Value> arguments, Location where) {
  const std::size_t count = arguments.size();
  if (count > most_arguments) return std::nullopt;
  std::array<const Type*, most_arguments> types{};
  for (std::size_t i = 0; i < count; ++i) types[i] = arguments[i].type();
  const bool is_pure = ir::family_of(op) <= ir::Family::derived;
  const Stage stage = is_pure ? latest_stage(arguments) : Stage::runtime;
  const std::optional<ir::Overload> overload = ir::match_overload(
      context.types, op, std::span(types).first(count), stage == Stage::constant);
  if (!overload) return std::nullopt;

  std::array<Value, most_arguments> operands;
  std::vector<Node*> nodes(count);
  for (std::size_t i = 0; i < count; ++i) {
    operands[i] = cast(context, arguments[i], overload->parameters[i]->scalar);
    nodes[i] = operands[i].node;
  }
  check_constant_operands(context, op, std::span(operands).first(count));
  ir::Builder& builder = context.at(where);
  const bool folds = std::all_of(nodes.begin(), nodes.end(), std::mem_fn(&Node::is_constant));
  Node* node = folds ? builder.op(op, std::move(nodes))
                     : builder.append(op, overload->result, std::move(nodes));
  const Value result{node, stage, where};
  check_fault(context, result, name);
  return result;
}

Value apply_unary(Context& context, Symbol symbol, const Value& operand, Location where) {
  const bool is_boolean = operand.type()->scalar == Scalar::boolean;
  if ((symbol == Symbol::bang) == is_boolean) {
    const Op op = symbol == Symbol::minus ? Op::negate : Op::bit_not;
    const auto result = apply_overload(context, op, spelling_of(symbol), {&operand, 1}, where);
    if (result) return *result;
  }
  context.fail(where, "the operator '{}' does not take {}", spelling_of(symbol),
               shown(operand.type()));
}

Value apply_binary(Context& context, Symbol symbol, const Value& left, const Value& right,
                   Location where) {
  const Op op = op_of(symbol, left.type()->is_matrix() || right.type()->is_matrix());
  std::array<Value, 2> operands{left, right};
  if (op >= Op::add && op <= Op::remainder) {
    const std::uint32_t width = std::max(left.type()->width(), right.type()->width());
    for (Value& operand : operands) {
      if (operand.type()->is_scalar()) operand.node = context.at(where).splat(operand.node, width);
    }
  }
  std::optional<Value> result = apply_overload(context, op, spelling_of(symbol), operands, where);
  if (!result) {
    context.fail(where, "the operator '{}' does not take {} and {}{}", spelling_of(symbol),
                 shown(left.type()), shown(right.type()),
                 advice_for(op, left.type(), right.type()));
  }
  result->location = left.location;
  return *result;
}

Value lower_short_circuit(Context& context, const Value& left, const Expression& expression) {
  const Location where = expression.location;
  const bool is_and = expression.symbol == Symbol::and_and;
  const Type* boolean = context.types.scalar(Scalar::boolean);
  converted(context, left, boolean, "an operand of", spelling_of(expression.symbol));
  const bool is_decided = left.node->is_constant() && (left.node->bits() != 0) != is_and;

  ir::Block instructions;
  Value right;
  const Nesting nesting(context.reporter, limits::branch_nesting, context.branch_depth, where);
  const bool was_skipped = context.skipped;
  context.skipped |= is_decided && left.stage != Stage::runtime;
  context.builder.inside(instructions,
                         [&] { right = lower_value(context, *expression.operands[1]); });
  context.skipped = was_skipped;
  converted(context, right, boolean, "an operand of", spelling_of(expression.symbol));

  const Stage stage = std::max(left.stage, right.stage);
  if (is_decided) {
    context.discarded.insert(context.discarded.end(), instructions.begin(), instructions.end());
    return {left.node, stage, left.location};
  }
  ir::Builder& builder = context.at(where);
  if (left.node->is_constant() || is_cheap_and_pure(instructions)) {
    builder.block->insert(builder.block->end(), instructions.begin(), instructions.end());
    return {builder.op(is_and ? Op::bit_and : Op::bit_or, {left.node, right.node}), stage,
            left.location};
  }
  Node* result = builder.variable(boolean, left.node);
  builder.inside(instructions, [&] { builder.store(result, right.node); });
  builder.statement(Op::if_, {left.node})->blocks[is_and ? 0 : 1] = std::move(instructions);
  return {builder.load(result), stage, left.location};
}

}  // namespace weft::wgsl
