#include "compiler/wgsl/syntax/parser.hpp"

#include <utility>

namespace weft::wgsl {

using Kind = Declaration::Kind;

Parser::Parser(const Reporter& reporter, Program& program, std::vector<Token> tokens)
    : reporter_(reporter), program_(program), tokens_(std::move(tokens)) {}

References Parser::parse() {
  while (at(Symbol::enable) || at(Symbol::requires_) || at(Symbol::diagnostic) ||
         at_word("import")) {
    if (at_word("import")) {
      advance();
      import_tree({});
      expect(Symbol::semicolon);
    } else {
      program_.directives.push_back(directive());
    }
  }
  while (!at(Symbol::end)) {
    if (accept(Symbol::semicolon)) continue;
    program_.globals.push_back(global());
    program_.globals.back()->is_global = true;
  }
  return std::move(references_);
}

Expression* Parser::parse_type() {
  Expression* result = type();
  if (!at(Symbol::end) || !references_.qualified_names.empty()) expected("a plain type");
  return result;
}

bool Parser::accept(Symbol symbol) {
  if (!at(symbol)) return false;
  advance();
  return true;
}

void Parser::expect(Symbol symbol) {
  if (!accept(symbol)) expected(formatted("'{}'", spelling_of(symbol)));
}

void Parser::expected(std::string_view what) const {
  const Token& found = peek();
  if (at(Symbol::end)) reporter_.fail(found.location, "expected {}, but the source ends", what);
  reporter_.fail(found.location, "expected {}, but found {}'{}'", what,
                 is_keyword(found.symbol) ? "the keyword " : "", found.text);
}

Word Parser::identifier() {
  if (!at(Symbol::identifier)) expected("a name");
  const Token& token = advance();
  if (is_reserved(token.text)) {
    reporter_.fail(token.location, "'{}' is a reserved word and cannot be a name", token.text);
  }
  if (token.text.starts_with("__")) {
    reporter_.fail(token.location, "the name '{}' cannot start with two underscores", token.text);
  }
  return {token.text, token.location};
}

Word Parser::word() {
  if (!at(Symbol::identifier) && !is_keyword(peek().symbol)) expected("a name");
  const Token& token = advance();
  return {token.text, token.location};
}

Attribute Parser::directive() {
  const Token& keyword = advance();
  Attribute result{.name = keyword.text, .location = keyword.location};
  if (keyword.symbol == Symbol::diagnostic) {
    result.words = diagnostic_control();
    expect(Symbol::semicolon);
  } else {
    if (at(Symbol::semicolon)) expected("the name of an extension");
    list_until(Symbol::semicolon, [&] { result.words.push_back(word()); });
  }
  return result;
}

// The severity, then the one or two parts of the rule's name.
std::vector<Word> Parser::diagnostic_control() {
  expect(Symbol::left_paren);
  std::vector<Word> words{word()};
  expect(Symbol::comma);
  words.push_back(word());
  if (accept(Symbol::period)) words.push_back(word());
  accept(Symbol::comma);
  expect(Symbol::right_paren);
  return words;
}

Attributes Parser::attributes() {
  Attributes result;
  while (at(Symbol::at)) {
    const Location location = advance().location;
    Attribute attribute{.name = word().text, .location = location};
    if (attribute.name == "diagnostic") {
      attribute.words = diagnostic_control();
    } else if (accept(Symbol::left_paren)) {
      const bool has_words = attribute.name == "builtin" || attribute.name == "interpolate";
      if (at(Symbol::right_paren)) expected("an argument");
      list_until(Symbol::right_paren, [&] {
        if (has_words) {
          attribute.words.push_back(word());
        } else {
          attribute.arguments.push_back(expression());
        }
      });
    }
    result.push_back(std::move(attribute));
  }
  return result;
}

Declaration* Parser::new_declaration(Kind kind, Word name) {
  const auto number = static_cast<std::uint32_t>(program_.declarations.size());
  return &program_.declarations.emplace_back(
      Declaration{.kind = kind, .number = number, .name = name.text, .location = name.location});
}

Declaration* Parser::global() {
  Attributes leading = attributes();
  if (at_word("import")) {
    reporter_.fail(peek().location, "'import' must come before all declarations");
  }
  Declaration* result = nullptr;
  switch (peek().symbol) {
    case Symbol::fn: result = function(); break;
    case Symbol::struct_: result = structure(); break;
    case Symbol::const_assert: result = assertion(); break;
    case Symbol::const_:
    case Symbol::var: result = value_declaration(); break;
    case Symbol::override_: result = host_parameter(); break;
    case Symbol::alias: result = alias(); break;
    case Symbol::let:
      reporter_.fail(peek().location, "'let' is allowed only inside a function; use 'const'");
    case Symbol::enable:
    case Symbol::requires_:
    case Symbol::diagnostic:
      reporter_.fail(peek().location, "'{}' must come before all declarations", peek().text);
    default: expected("a declaration (fn, var, const, override, struct or alias)");
  }
  if (result->kind != Kind::function && result->kind != Kind::structure) expect(Symbol::semicolon);
  result->attributes = std::move(leading);
  return result;
}

Declaration* Parser::host_parameter() {
  const Symbol keyword = second_symbol();
  if (keyword != Symbol::alias && keyword != Symbol::const_) return value_declaration();
  advance();
  Declaration* result = keyword == Symbol::alias ? alias() : value_declaration();
  result->is_parameter = true;
  return result;
}

Declaration* Parser::alias() {
  advance();
  Declaration* result = new_declaration(Kind::alias, identifier());
  expect(Symbol::equal);
  result->type = type();
  return result;
}

Declaration* Parser::value_declaration() {
  const Symbol keyword = advance().symbol;
  const Kind kind = keyword == Symbol::var      ? Kind::var
                    : keyword == Symbol::let    ? Kind::let
                    : keyword == Symbol::const_ ? Kind::const_
                                                : Kind::override_;
  std::vector<Expression*> arguments;
  if (kind == Kind::var) arguments = template_list();
  Declaration* result = new_declaration(kind, identifier());
  result->template_arguments = std::move(arguments);
  if (accept(Symbol::colon)) result->type = type();
  if (accept(Symbol::equal)) {
    result->value = expression();
  } else if (kind == Kind::let || kind == Kind::const_) {
    expected(formatted("'=' and a value for '{}'", result->name));
  } else if (result->type == nullptr) {
    expected(formatted("a type or a value for '{}'", result->name));
  }
  return result;
}

Declaration* Parser::assertion() {
  Declaration* result = new_declaration(Kind::const_assert, {{}, advance().location});
  result->value = expression();
  return result;
}

Declaration* Parser::typed_name(Kind kind) {
  Attributes leading = attributes();
  Declaration* result = new_declaration(kind, identifier());
  result->attributes = std::move(leading);
  expect(Symbol::colon);
  result->type = type();
  return result;
}

Declaration* Parser::structure() {
  advance();
  Declaration* result = new_declaration(Kind::structure, identifier());
  expect(Symbol::left_brace);
  if (at(Symbol::right_brace)) expected("at least one member");
  list_until(Symbol::right_brace, [&] { result->members.push_back(typed_name(Kind::member)); });
  reporter_.require_within(limits::members, result->members.size(), result->location);
  return result;
}

Declaration* Parser::function() {
  advance();
  Declaration* result = new_declaration(Kind::function, identifier());
  expect(Symbol::left_paren);
  list_until(Symbol::right_paren, [&] { result->members.push_back(typed_name(Kind::parameter)); });
  reporter_.require_within(limits::parameters, result->members.size(), result->location);
  if (accept(Symbol::arrow)) {
    result->result_attributes = attributes();
    result->type = type();
  }
  result->body = block();
  return result;
}

}  // namespace weft::wgsl
