#include <utility>

#include "compiler/wgsl/syntax/parser.hpp"

// WESL's imports, and its names with `::`.

namespace weft::wgsl {

bool Parser::at_word(std::string_view text) const {
  return at(Symbol::identifier) && peek().text == text;
}

// The words that WGSL only reserves can name modules, as `common` and `filter` often do.
void Parser::add_segment(std::vector<Word>& path) {
  if (!at(Symbol::identifier)) expected("a name");
  const bool may_start = path.empty() || (at_word("super") && path.back().text == "super");
  if ((at_word("package") || at_word("super")) && !may_start) {
    reporter_.fail(peek().location, "'{}' can only start a path", peek().text);
  }
  reporter_.require_within(limits::path_length, path.size() + 1, peek().location);
  path.push_back(word());
}

// Reads what follows `path`: an item, a wildcard, or a collection of more.
void Parser::import_tree(std::vector<Word> path) {
  const Nesting nesting(reporter_, limits::expression_nesting, expression_depth_, peek().location);
  reporter_.require_within(limits::imported_names, references_.imports.size() + 1, peek().location);
  do {
    if (accept(Symbol::left_brace)) {
      if (at(Symbol::right_brace)) expected("a name");
      return list_until(Symbol::right_brace, [&] { import_tree(path); });
    }
    if (at(Symbol::star) && !path.empty()) {
      references_.imports.push_back({std::move(path), {"*", advance().location}});
      return;
    }
    add_segment(path);
  } while (accept(Symbol::colon_colon));
  Word name = path.back();
  if (name.text == "package" || name.text == "super") expected("'::'");
  if (at_word("as")) {
    advance();
    name = identifier();
  }
  references_.imports.push_back({std::move(path), name});
}

Expression* Parser::qualified_name() {
  Expression* result = new_expression(Expression::Kind::name, peek().location);
  std::vector<Word> path;
  do add_segment(path);
  while (accept(Symbol::colon_colon));
  result->name = path.back().text;
  references_.qualified_names.push_back({std::move(path), result});
  result->template_arguments = template_list();
  return result;
}

}  // namespace weft::wgsl
