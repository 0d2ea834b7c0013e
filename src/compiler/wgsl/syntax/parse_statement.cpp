#include <utility>

#include "compiler/wgsl/syntax/parser.hpp"

namespace weft::wgsl {

using Kind = Statement::Kind;

Statement* Parser::new_statement(Kind kind) {
  return &program_.statements.emplace_back(Statement{.kind = kind, .location = peek().location});
}

Statement* Parser::block() {
  const Nesting nesting(reporter_, limits::block_nesting, block_depth_, peek().location);
  Statement* result = new_statement(Kind::block);
  result->attributes = attributes();
  expect(Symbol::left_brace);
  while (!accept(Symbol::right_brace)) {
    if (at(Symbol::end)) reporter_.fail(result->location, "this '{{' is never closed by '}}'");
    if (!accept(Symbol::semicolon)) result->statements.push_back(statement());
  }
  return result;
}

Statement* Parser::statement() {
  Attributes leading = attributes();
  if (Statement* compound = compound_statement()) {
    compound->attributes = std::move(leading);
    return compound;
  }
  if (!leading.empty()) reporter_.fail(leading[0].location, "this statement takes no attributes");
  Statement* result = nullptr;
  switch (peek().symbol) {
    case Symbol::return_:
      result = jump(Kind::return_);
      if (!at(Symbol::semicolon)) result->value = expression();
      break;
    case Symbol::break_:
      result = jump(Kind::break_);
      if (accept(Symbol::if_)) {
        result->kind = Kind::break_if;
        result->value = expression();
      }
      break;
    case Symbol::continue_: result = jump(Kind::continue_); break;
    case Symbol::discard: result = jump(Kind::discard); break;
    case Symbol::const_assert:
      result = new_statement(Kind::declaration);
      result->declaration = assertion();
      break;
    default: result = simple_statement();
  }
  expect(Symbol::semicolon);
  return result;
}

// A statement that ends with a brace, or null if none starts here.
Statement* Parser::compound_statement() {
  switch (peek().symbol) {
    case Symbol::left_brace: return block();
    case Symbol::if_: return if_statement();
    case Symbol::switch_: return switch_statement();
    case Symbol::loop: return loop_statement();
    case Symbol::for_: return for_statement();
    case Symbol::while_: return while_statement();
    default: return nullptr;
  }
}

// What may also stand in the head of a `for`: a declaration, an assignment or a call.
Statement* Parser::simple_statement() {
  if (at(Symbol::var) || at(Symbol::let) || at(Symbol::const_)) {
    Statement* result = new_statement(Kind::declaration);
    result->declaration = value_declaration();
    return result;
  }
  Statement* result = new_statement(Kind::assignment);
  if (accept(Symbol::underscore)) {
    expect(Symbol::equal);
    result->value = expression();
    return result;
  }
  const bool starts_with_name = at(Symbol::identifier);
  if (!starts_with_name && !at(Symbol::star) && !at(Symbol::and_) && !at(Symbol::left_paren)) {
    expected("a statement");
  }
  Expression* first = unary();
  if (starts_with_name && first->kind == Expression::Kind::call) {
    result->kind = Kind::call;
    result->value = first;
    return result;
  }
  result->target = first;
  result->symbol = peek().symbol;
  if (accept(Symbol::plus_plus) || accept(Symbol::minus_minus)) return result;
  if (!at(Symbol::equal) && !is_compound_assignment(result->symbol)) {
    expected(first->kind == Expression::Kind::name && at(Symbol::identifier)
                 ? "an assignment (a declaration starts with 'var', 'let' or 'const')"
                 : "an assignment");
  }
  advance();
  result->value = expression();
  return result;
}

Statement* Parser::jump(Kind kind) {
  Statement* result = new_statement(kind);
  advance();
  return result;
}

Statement* Parser::if_statement() {
  Statement* result = new_statement(Kind::if_);
  bool has_condition = false;
  do {
    Clause clause{.location = peek().location};
    has_condition = accept(Symbol::if_);
    if (has_condition) clause.tests = {expression()};
    clause.body = block();
    result->clauses.push_back(std::move(clause));
  } while (has_condition && accept(Symbol::else_));
  return result;
}

Statement* Parser::switch_statement() {
  Statement* result = new_statement(Kind::switch_);
  advance();
  result->value = expression();
  result->body = new_statement(Kind::block);  // Only to hold the attributes of the braces.
  result->body->attributes = attributes();
  expect(Symbol::left_brace);
  while (!accept(Symbol::right_brace)) {
    Clause clause{.location = peek().location};
    if (accept(Symbol::default_)) {
      clause.tests = {nullptr};
    } else {
      if (!accept(Symbol::case_)) expected("'case', 'default' or '}'");
      do {
        clause.tests.push_back(accept(Symbol::default_) ? nullptr : expression());
      } while (accept(Symbol::comma) && !at(Symbol::colon) && !at(Symbol::left_brace) &&
               !at(Symbol::at));
    }
    accept(Symbol::colon);
    clause.body = block();
    result->clauses.push_back(std::move(clause));
  }
  return result;
}

Statement* Parser::loop_statement() {
  const Nesting nesting(reporter_, limits::block_nesting, block_depth_, peek().location);
  Statement* result = new_statement(Kind::loop);
  advance();
  result->body = new_statement(Kind::block);
  result->body->attributes = attributes();
  expect(Symbol::left_brace);
  while (!at(Symbol::right_brace) && !at(Symbol::continuing) && !at(Symbol::end)) {
    if (!accept(Symbol::semicolon)) result->body->statements.push_back(statement());
  }
  if (accept(Symbol::continuing)) result->continuing = block();
  expect(Symbol::right_brace);
  return result;
}

Statement* Parser::for_statement() {
  Statement* result = new_statement(Kind::for_);
  advance();
  expect(Symbol::left_paren);
  if (!at(Symbol::semicolon)) result->initial = simple_statement();
  expect(Symbol::semicolon);
  if (!at(Symbol::semicolon)) result->value = expression();
  expect(Symbol::semicolon);
  if (at(Symbol::var) || at(Symbol::let) || at(Symbol::const_)) expected("an assignment or a call");
  if (!at(Symbol::right_paren)) result->continuing = simple_statement();
  expect(Symbol::right_paren);
  result->body = block();
  return result;
}

Statement* Parser::while_statement() {
  Statement* result = new_statement(Kind::for_);
  advance();
  result->value = expression();
  result->body = block();
  return result;
}

}  // namespace weft::wgsl
