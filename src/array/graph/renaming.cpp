#include "array/graph/renaming.hpp"

#include <set>
#include <span>
#include <vector>

#include "compiler/wgsl/syntax/lexer.hpp"

namespace weft::arrays {
namespace {

using wgsl::Symbol;
using wgsl::Token;

std::span<const Token> after_directives(std::span<const Token> tokens) {
  while (tokens[0].symbol == Symbol::enable || tokens[0].symbol == Symbol::requires_ ||
         tokens[0].symbol == Symbol::diagnostic) {
    while (tokens[0].symbol != Symbol::semicolon) tokens = tokens.subspan(1);
    tokens = tokens.subspan(1);
  }
  return tokens;
}

std::set<std::string_view> module_names(std::span<const Token> tokens) {
  std::set<std::string_view> names;
  int depth = 0;
  bool awaited = false;
  for (const Token& token : tokens) {
    const Symbol symbol = token.symbol;
    if (symbol == Symbol::left_brace || symbol == Symbol::template_open) ++depth;
    if (symbol == Symbol::right_brace || symbol == Symbol::template_close) --depth;
    if (depth > 0) continue;
    if (awaited && symbol == Symbol::identifier) {
      names.insert(token.text);
      awaited = false;
    }
    awaited = awaited || symbol == Symbol::fn || symbol == Symbol::alias ||
              symbol == Symbol::const_ || symbol == Symbol::struct_ || symbol == Symbol::var;
  }
  return names;
}

}  // namespace

// A local name that hides one of the module gets the prefix too, and so still hides it.
std::string with_prefix(const Source& source, std::string_view prefix) {
  const std::vector<Token> all = wgsl::tokenize(wgsl::Reporter(source), source.text, {1, 1});
  const std::span<const Token> tokens = after_directives(all);
  const std::set<std::string_view> names = module_names(tokens);
  std::string text;
  const auto offset = [&](std::size_t at) -> std::size_t {
    return tokens[at].text.data() - source.text.data();
  };
  std::size_t copied = offset(0);
  bool in_structure = false;
  for (std::size_t at = 1; tokens[at].symbol != Symbol::end; ++at) {
    const Symbol before = tokens[at - 1].symbol;
    in_structure = before == Symbol::struct_ || (in_structure && before != Symbol::right_brace);
    const bool member =
        before == Symbol::period || (in_structure && tokens[at + 1].symbol == Symbol::colon);
    if (member || before == Symbol::at || !names.contains(tokens[at].text)) continue;
    text.append(source.text, copied, offset(at) - copied).append(prefix);
    copied = offset(at);
  }
  return text.append(source.text, copied).append("\n");
}

}  // namespace weft::arrays
