#include "compiler/zsl/tree.hpp"

#include <array>
#include <utility>

namespace weft::zsl {

std::string Type::name() const {
  if (width == 0) return "nothing";
  if (is_matrix) return formatted("mat{0}x{0}<f32>", width);
  return formatted("{}{}", ir::name_of(scalar), width > 1 ? formatted("x{}", width) : "");
}

Declaration* Tree::declaration(Declaration::Kind kind, Word name) {
  const auto number = static_cast<std::uint32_t>(program_.declarations.size());
  return &program_.declarations.emplace_back(
      Declaration{.kind = kind, .number = number, .name = name.text, .location = name.location});
}

Declaration* Tree::add_global(Declaration* declaration) {
  declaration->is_global = true;
  return program_.globals.emplace_back(declaration);
}

Statement* Tree::statement(Statement::Kind kind, Location where, Expression* value) {
  return &program_.statements.emplace_back(
      Statement{.kind = kind, .location = where, .value = value});
}

Statement* Tree::declare(Declaration* declaration) {
  Statement* result = statement(Statement::Kind::declaration, declaration->location);
  result->declaration = declaration;
  return result;
}

Statement* Tree::assignment(Expression* target, Expression* value) {
  Statement* result =
      statement(Statement::Kind::assignment, (target != nullptr ? target : value)->location, value);
  result->symbol = Symbol::equal;
  result->target = target;
  return result;
}

Statement* Tree::count_up(Declaration* counter, Expression* end, Statement* body) {
  const Location where = counter->location;
  Expression* current = mention(counter, where);
  Statement* loop =
      statement(Statement::Kind::for_, where, binary(Symbol::less, current, end, where));
  loop->initial = declare(counter);
  loop->continuing = statement(Statement::Kind::assignment, where);
  loop->continuing->symbol = Symbol::plus_plus;
  loop->continuing->target = current;
  loop->body = body;
  return loop;
}

Expression* Tree::expression(Expression::Kind kind, Location where,
                             std::vector<Expression*> operands) {
  return &program_.expressions.emplace_back(
      Expression{.kind = kind, .location = where, .operands = std::move(operands)});
}

Expression* Tree::literal(wgsl::Literal value, Location where) {
  Expression* result = expression(Expression::Kind::literal, where, {});
  result->literal = value;
  return result;
}

Expression* Tree::word(Word name, std::vector<Expression*> template_arguments) {
  Expression* result = expression(Expression::Kind::name, name.location, {});
  result->name = name.text;
  result->template_arguments = std::move(template_arguments);
  return result;
}

Expression* Tree::mention(const Declaration* declaration, Location where) {
  Expression* result = word({declaration->name, where});
  result->target = declaration;
  if (declaration->is_global) user->uses.push_back(result);
  return result;
}

Expression* Tree::call(Expression* callee, std::vector<Expression*> operands) {
  callee->kind = Expression::Kind::call;
  callee->operands = std::move(operands);
  return callee;
}

Expression* Tree::unary(Symbol symbol, Expression* operand, Location where) {
  Expression* result = expression(Expression::Kind::unary, where, {operand});
  result->symbol = symbol;
  return result;
}

Expression* Tree::binary(Symbol symbol, Expression* left, Expression* right, Location where) {
  Expression* result = expression(Expression::Kind::binary, where, {left, right});
  result->symbol = symbol;
  return result;
}

Expression* Tree::index(Expression* base, Expression* position) {
  return expression(Expression::Kind::index, base->location, {base, position});
}

Expression* Tree::member(Expression* base, Word name) {
  Expression* result = expression(Expression::Kind::member, name.location, {base});
  result->name = name.text;
  return result;
}

Expression* Tree::type(const Type& type, Location where) {
  constexpr std::array<std::string_view, 6> shapes = {"vec2",   "vec3",   "vec4",
                                                      "mat2x2", "mat3x3", "mat4x4"};
  Expression* scalar = word({ir::name_of(type.scalar), where});
  if (type.is_scalar()) return scalar;
  return word({shapes.at(type.width - 2 + (type.is_matrix ? 3 : 0)), where}, {scalar});
}

Typed Tree::cast(const Typed& value, Scalar to) {
  if (value.type.scalar == to) return value;
  const Type result{to, value.type.width, value.type.is_matrix};
  return {call(type(result, value.location), {value.node}), result, value.location};
}

Expression* Tree::converted(const Typed& value, const Type& to, std::string_view role) {
  const Type& from = value.type;
  if (from.width != to.width || from.is_matrix != to.is_matrix ||
      from.is_number() != to.is_number()) {
    reporter_.fail(value.location, "{} must be {}, not {}", role, to.name(), from.name());
  }
  return cast(value, to.scalar).node;
}

Expression* Tree::exactly(const Typed& value, const Type& to, std::string_view role) {
  Expression* result = converted(value, to, role);
  if (value.type == to || value.is_literal) return result;
  reporter_.fail(value.location, "{0} must be {1}, not {2}; convert it with {1}(...)", role,
                 to.name(), value.type.name());
}

Scalar common_scalar(Scalar a, Scalar b) {
  if (a == Scalar::f32 || b == Scalar::f32) return Scalar::f32;
  return a == Scalar::i32 || b == Scalar::i32 ? Scalar::i32 : a;
}

}  // namespace weft::zsl
