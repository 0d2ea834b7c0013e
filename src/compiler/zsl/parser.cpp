#include "compiler/zsl/parser.hpp"

#include <algorithm>

#include "base/suggest.hpp"
#include "compiler/zsl/lexer.hpp"
#include "compiler/zsl/zsl.hpp"

namespace weft::zsl {

void parse(const wgsl::Reporter& reporter, wgsl::Program& program) {
  Parser(reporter, program).parse();
}

Parser::Parser(const wgsl::Reporter& reporter, wgsl::Program& program)
    : reporter_(reporter),
      program_(program),
      tree_(reporter, program),
      tokens_(zsl::tokenize(reporter)) {}

void Parser::parse() {
  if (accept("module")) {
    do identifier();
    while (accept("."));
  }
  while (peek().symbol != Symbol::end) {
    if (!accept(";")) item();
  }
  if (!has_entry_point_) expected("an entry point: 'kernel', 'vertex' or 'fragment'");
  program_.directives.push_back({.name = "enable", .words = {{"f16"}}});
  // ZSL allows subgroup operations anywhere. Where they provably converge, the code is faster.
  if (divergent_subgroups_) {
    program_.directives.push_back(
        {.name = "diagnostic", .words = {{"off"}, {"subgroup_uniformity"}}});
  }
}

const wgsl::Token& Parser::peek(std::size_t ahead) const {
  return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
}

Word Parser::advance() {
  const wgsl::Token& token = peek();
  if (token.symbol != Symbol::end) ++position_;
  return {token.text, token.location};
}

bool Parser::accept(std::string_view text) {
  if (!at(text)) return false;
  advance();
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) expected(formatted("'{}'", text));
}

void Parser::expected(std::string_view what) const {
  const wgsl::Token& found = peek();
  if (found.symbol == Symbol::end) {
    reporter_.fail(found.location, "expected {}, but the source ends", what);
  }
  reporter_.fail(found.location, "expected {}, but found '{}'", what, found.text);
}

Word Parser::identifier() {
  if (peek().symbol != Symbol::identifier) expected("a name");
  return advance();
}

std::uint32_t Parser::integer() {
  if (peek().symbol != Symbol::number) expected("an integer");
  const wgsl::Literal value = zsl::parse_number(reporter_, peek());
  if (value.scalar == Scalar::f32) expected("an integer");
  advance();
  return static_cast<std::uint32_t>(value.bits);
}

// Takes one '>', also from the front of '>>' or '>='.
void Parser::close_angle() {
  if (accept(">")) return;
  wgsl::Token& token = tokens_[position_];
  if (!token.text.starts_with('>')) expected("'>'");
  token.text.remove_prefix(1);
  token.symbol = wgsl::punctuation_of(token.text);
  ++token.location.column;
}

std::optional<Type> Parser::type_named(Word name, bool is_stored) {
  const std::string_view text = name.text;
  const auto is_side = [](char c) { return c >= '2' && c <= '4'; };
  if (text.size() == 6 && text.starts_with("mat") && is_side(text[3]) && text[4] == 'x' &&
      text[5] == text[3]) {
    if (accept("<")) {
      expect("f32");
      close_angle();
    }
    return Type{Scalar::f32, static_cast<std::uint32_t>(text[3] - '0'), true};
  }
  const bool is_vector = text.size() > 2 && text[text.size() - 2] == 'x' && is_side(text.back());
  const std::string_view base = text.substr(0, text.size() - (is_vector ? 2 : 0));
  for (const Scalar scalar :
       {Scalar::u32, Scalar::i32, Scalar::f32, Scalar::boolean, Scalar::f16, Scalar::bf16}) {
    if (base != ir::name_of(scalar)) continue;
    if (!is_stored && (scalar == Scalar::f16 || scalar == Scalar::bf16)) {
      reporter_.fail(name.location, "{} is only for the elements of arrays, which are read as f32",
                     base);
    }
    return Type{scalar, is_vector ? static_cast<std::uint32_t>(text.back() - '0') : 1};
  }
  return std::nullopt;
}

Type Parser::type(bool is_stored) {
  if (peek().symbol != Symbol::identifier) expected("a type");
  const Word name = advance();
  if (const std::optional<Type> result = type_named(name, is_stored)) return *result;
  reporter_.fail(name.location,
                 "unknown type '{}'; the types are u32, i32, f32, bool, vectors such as f32x3, and "
                 "mat4x4<f32>",
                 name.text);
}

const Variable* Parser::find(std::string_view name) const {
  const auto found = variables_.find(name);
  return found == variables_.end() || found->second.empty() ? nullptr : &found->second.back();
}

// A `let` may hide another; arrays and parameters keep their names.
void Parser::bind(const Variable& variable) {
  const Declaration& declaration = *variable.declaration;
  const Variable* earlier = find(declaration.name);
  if (earlier != nullptr && (block_depth_ == 0 || variable.is_array() || earlier->is_array())) {
    reporter_.fail(declaration.location, "'{}' is already declared, on line {}", declaration.name,
                   earlier->declaration->location.line);
  }
  variables_[declaration.name].push_back(variable);
  bound_.push_back(declaration.name);
}

void Parser::unbind_to(std::size_t count) {
  for (; bound_.size() > count; bound_.pop_back()) variables_[bound_.back()].pop_back();
}

void Parser::refuse_unknown(Word name) const {
  reporter_.fail(name.location, "unknown name '{}'{}", name.text, did_you_mean(name.text, bound_));
}

}  // namespace weft::zsl
