#include "compiler/wgsl/syntax/parameters.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/suggest.hpp"
#include "compiler/wgsl/syntax/lexer.hpp"
#include "compiler/wgsl/syntax/parser.hpp"

namespace weft::wgsl {
namespace {

using Kind = Declaration::Kind;

bool names_f16(const Token& token) {
  const bool is_shorthand = token.text.starts_with("vec") || token.text.starts_with("mat");
  return token.text == "f16" || (is_shorthand && token.text.ends_with('h'));
}

// The type has no file of its own, so whatever is wrong with it is shown at the alias.
void assign_type(const Reporter& reporter, Program& program, Declaration& alias,
                 std::string_view type) {
  try {
    std::vector<Token> tokens = tokenize(reporter, type, alias.location);
    for (Token& token : tokens) token.location = alias.location;
    if (std::ranges::any_of(tokens, names_f16)) {
      program.directives.push_back({.name = "enable", .words = {{"f16", alias.location}}});
    }
    alias.type = Parser(reporter, program, std::move(tokens)).parse_type();
  } catch (const Error&) {
    fail_at(reporter.source, alias.location,
            formatted("'{}' is given '{}', which is not how a type is written", alias.name, type),
            ErrorCode::invalid_argument);
  }
}

Declaration& alias_named(const Source& source, const Program& program, std::string_view name) {
  std::vector<std::string_view> names;
  for (Declaration* global : program.globals) {
    if (!global->is_parameter || global->kind != Kind::alias) continue;
    if (global->name == name) return *global;
    names.push_back(global->name);
  }
  fail(ErrorCode::invalid_argument, "{} has no 'override alias' called '{}'{}", source.file, name,
       did_you_mean(name, names));
}

}  // namespace

void assign_parameters(const Reporter& reporter, Program& program,
                       std::span<const TypeOverride> types, std::span<const Override> values) {
  const auto refuse_second = [&](const Declaration& parameter, std::string_view things) {
    fail_at(reporter.source, parameter.location,
            formatted("the override '{}' is given two {}", parameter.name, things),
            ErrorCode::invalid_argument);
  };
  std::unordered_set<const Declaration*> typed;
  for (const TypeOverride& given : types) {
    Declaration& alias = alias_named(reporter.source, program, given.name);
    if (!typed.insert(&alias).second) refuse_second(alias, "types");
    assign_type(reporter, program, alias, given.type);
  }
  for (Declaration* global : program.globals) {
    if (!global->is_parameter || global->kind != Kind::const_) continue;
    for (const Override& given : values) {
      if (given.name != global->name) continue;
      if (global->given != nullptr) refuse_second(*global, "values");
      global->given = &given.value;
    }
  }
}

}  // namespace weft::wgsl
