#pragma once

#include <vector>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/ast.hpp"

namespace weft::wgsl {

/// Recursive descent over WGSL's grammar. It throws at the first fault.
class Parser {
 public:
  /// Prepares to read the reporter's source into `program`.
  Parser(const Reporter& reporter, Program& program);

  void parse();

 private:
  // parser.cpp: tokens, attributes and declarations.
  const Token& peek() const { return tokens_[position_]; }
  bool at(Symbol symbol) const { return peek().symbol == symbol; }
  const Token& advance() { return tokens_[at(Symbol::end) ? position_ : position_++]; }
  bool accept(Symbol symbol);
  void expect(Symbol symbol);
  [[noreturn]] void expected(std::string_view what) const;
  Word identifier();
  Word word();
  /// Reads items separated by commas, with an optional last comma, and then `close`.
  template <class Read>
  void list_until(Symbol close, Read&& read) {
    while (!at(close)) {
      read();
      if (!accept(Symbol::comma)) break;
    }
    if (!accept(close)) expected(formatted("',' or '{}'", spelling_of(close)));
  }
  Attribute directive();
  std::vector<Word> diagnostic_control();
  Attributes attributes();
  Declaration* new_declaration(Declaration::Kind kind, Word name);
  Declaration* global();
  Declaration* value_declaration();
  Declaration* assertion();
  Declaration* typed_name(Declaration::Kind kind);
  Declaration* structure();
  Declaration* function();

  // parse_expression.cpp
  Expression* new_expression(Expression::Kind kind, Location location);
  Expression* expression();
  Expression* combine(Expression* left, Expression* (Parser::*right)());
  Expression* relational();
  Expression* relational_after(Expression* first);
  Expression* shift();
  Expression* shift_after(Expression* first);
  Expression* product();
  Expression* product_after(Expression* first);
  Expression* unary();
  Expression* postfix(Expression* base);
  Expression* primary();
  Expression* templated_name();
  Expression* type();
  std::vector<Expression*> template_list();

  // parse_statement.cpp
  Statement* new_statement(Statement::Kind kind);
  Statement* block();
  Statement* statement();
  Statement* compound_statement();
  Statement* simple_statement();
  Statement* jump(Statement::Kind kind);
  Statement* if_statement();
  Statement* switch_statement();
  Statement* loop_statement();
  Statement* for_statement();
  Statement* while_statement();

  const Reporter& reporter_;
  Program& program_;
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  std::uint32_t expression_depth_ = 0;
  std::uint32_t block_depth_ = 0;
};

}  // namespace weft::wgsl
