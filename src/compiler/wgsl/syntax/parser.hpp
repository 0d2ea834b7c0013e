#pragma once

#include <vector>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/ast.hpp"

namespace weft::wgsl {

/// One import, with its collections flattened. A wildcard has the name `*`.
struct Import {
  std::vector<Word> path;
  Word name;
};

/// A name with `::` in it.
struct QualifiedName {
  std::vector<Word> path;
  Expression* expression = nullptr;
};

/// What one file wants of other modules.
struct References {
  std::vector<Import> imports;
  std::vector<QualifiedName> qualified_names;
};

/// Recursive descent over WGSL's grammar. It throws at the first fault.
class Parser {
 public:
  Parser(const Reporter& reporter, Program& program, std::vector<Token> tokens);

  /// Adds the tokens' directives and declarations to the program.
  References parse();
  /// Reads all the tokens as one type.
  Expression* parse_type();

 private:
  // parser.cpp: tokens, attributes and declarations.
  const Token& peek() const { return tokens_[position_]; }
  bool at(Symbol symbol) const { return peek().symbol == symbol; }
  const Token& advance() { return tokens_[at(Symbol::end) ? position_ : position_++]; }
  /// The symbol after the next, which is not the end.
  Symbol second_symbol() const { return tokens_[position_ + 1].symbol; }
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
  Declaration* host_parameter();
  Declaration* alias();
  Declaration* value_declaration();
  Declaration* assertion();
  Declaration* typed_name(Declaration::Kind kind);
  Declaration* structure();
  Declaration* function();

  // parse_import.cpp
  bool at_word(std::string_view text) const;
  void add_segment(std::vector<Word>& path);
  void import_tree(std::vector<Word> path);
  Expression* qualified_name();

  // parse_expression.cpp
  Expression* new_expression(Expression::Kind kind, Location location);
  Expression* expression();
  Symbol take_operator();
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
  References references_;
  std::size_t position_ = 0;
  std::uint32_t expression_depth_ = 0;
  std::uint32_t block_depth_ = 0;
};

}  // namespace weft::wgsl
