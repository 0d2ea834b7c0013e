#include "compiler/wgsl/syntax/parser.hpp"

namespace weft::wgsl {
namespace {

using Kind = Expression::Kind;

bool is_bitwise(Symbol symbol) { return symbol >= Symbol::and_ && symbol <= Symbol::xor_; }
bool is_logical(Symbol symbol) { return symbol == Symbol::and_and || symbol == Symbol::or_or; }
bool is_shift(Symbol symbol) {
  return symbol == Symbol::shift_left || symbol == Symbol::shift_right;
}
bool is_binary(Symbol symbol) {
  return is_logical(symbol) || is_shift(symbol) ||
         (symbol >= Symbol::equal_equal && symbol <= Symbol::xor_);
}

}  // namespace

Expression* Parser::new_expression(Kind kind, Location location) {
  return &program_.expressions.emplace_back(Expression{.kind = kind, .location = location});
}

// WGSL has no total order of precedence: most operators mix only through parentheses.
Expression* Parser::expression() {
  Expression* result = unary();
  if (const Symbol bitwise = peek().symbol; is_bitwise(bitwise)) {
    while (at(bitwise)) result = combine(result, &Parser::unary);
  } else {
    result = relational_after(result);
    if (const Symbol logical = peek().symbol; is_logical(logical)) {
      while (at(logical)) result = combine(result, &Parser::relational);
    }
  }
  if (is_binary(peek().symbol)) {
    reporter_.fail(peek().location, "mixing '{}' and '{}' needs parentheses",
                   spelling_of(result->symbol), peek().text);
  }
  return result;
}

// `a--b` is `a - -b`, so this takes only the first half of a `--`.
Symbol Parser::take_operator() {
  if (!at(Symbol::minus_minus)) return advance().symbol;
  return tokens_[position_].symbol = Symbol::minus;
}

Expression* Parser::combine(Expression* left, Expression* (Parser::*right)()) {
  Expression* result = new_expression(Kind::binary, peek().location);
  result->symbol = take_operator();
  result->operands = {left, (this->*right)()};
  return result;
}

Expression* Parser::relational() { return relational_after(unary()); }

Expression* Parser::relational_after(Expression* first) {
  Expression* left = shift_after(first);
  return is_comparison(peek().symbol) ? combine(left, &Parser::shift) : left;
}

Expression* Parser::shift() { return shift_after(unary()); }

Expression* Parser::shift_after(Expression* first) {
  if (is_shift(peek().symbol)) return combine(first, &Parser::unary);
  Expression* sum = product_after(first);
  while (at(Symbol::plus) || at(Symbol::minus) || at(Symbol::minus_minus)) {
    sum = combine(sum, &Parser::product);
  }
  return sum;
}

Expression* Parser::product() { return product_after(unary()); }

Expression* Parser::product_after(Expression* first) {
  while (at(Symbol::star) || at(Symbol::slash) || at(Symbol::percent)) {
    first = combine(first, &Parser::unary);
  }
  return first;
}

Expression* Parser::unary() {
  const Nesting nesting(reporter_, limits::expression_nesting, expression_depth_, peek().location);
  const bool is_prefix = at(Symbol::minus) || at(Symbol::minus_minus) || at(Symbol::bang) ||
                         at(Symbol::tilde) || at(Symbol::star) || at(Symbol::and_);
  if (!is_prefix) return postfix(primary());
  Expression* result = new_expression(Kind::unary, peek().location);
  result->symbol = take_operator();
  result->operands = {unary()};
  return result;
}

Expression* Parser::postfix(Expression* base) {
  while (at(Symbol::period) || at(Symbol::left_bracket)) {
    const Token& token = advance();
    Expression* access = nullptr;
    if (token.symbol == Symbol::period) {
      const Word member = identifier();
      access = new_expression(Kind::member, member.location);
      access->name = member.text;
      access->operands = {base};
    } else {
      access = new_expression(Kind::index, token.location);
      access->operands = {base, expression()};
      expect(Symbol::right_bracket);
    }
    base = access;
  }
  return base;
}

Expression* Parser::primary() {
  if (at(Symbol::identifier)) {
    Expression* result = templated_name();
    if (accept(Symbol::left_paren)) {
      result->kind = Kind::call;
      list_until(Symbol::right_paren, [&] { result->operands.push_back(expression()); });
    }
    return result;
  }
  if (accept(Symbol::left_paren)) {
    Expression* result = expression();
    expect(Symbol::right_paren);
    return result;
  }
  if (at(Symbol::string)) {
    Expression* result = new_expression(Kind::string, peek().location);
    result->name = advance().text;
    return result;
  }
  if (!at(Symbol::number) && !at(Symbol::true_) && !at(Symbol::false_)) expected("an expression");
  const Token& token = advance();
  Expression* result = new_expression(Kind::literal, token.location);
  result->literal = token.symbol == Symbol::number
                        ? parse_number(reporter_, token)
                        : Literal{ir::Scalar::boolean, token.symbol == Symbol::true_ ? 1U : 0U};
  return result;
}

Expression* Parser::templated_name() {
  if (second_symbol() == Symbol::colon_colon) return qualified_name();
  const Word name = identifier();
  Expression* result = new_expression(Kind::name, name.location);
  result->name = name.text;
  result->template_arguments = template_list();
  return result;
}

Expression* Parser::type() {
  if (!at(Symbol::identifier)) expected("a type");
  Expression* result = templated_name();
  if (at(Symbol::less)) reporter_.fail(peek().location, "this '<' is never closed by '>'");
  return result;
}

std::vector<Expression*> Parser::template_list() {
  std::vector<Expression*> arguments;
  if (!accept(Symbol::template_open)) return arguments;
  if (at(Symbol::template_close)) expected("a template argument");
  list_until(Symbol::template_close, [&] { arguments.push_back(expression()); });
  return arguments;
}

}  // namespace weft::wgsl
