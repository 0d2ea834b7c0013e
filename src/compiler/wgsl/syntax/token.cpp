#include "compiler/wgsl/syntax/token.hpp"

#include <algorithm>
#include <iterator>

namespace weft::wgsl {
namespace {

// clang-format off
constexpr std::string_view spellings[] = {
    "the end of the source", "a name", "a number", "a string", "<", ">",
    "alias", "break", "case", "const", "const_assert", "continue", "continuing", "default",
    "diagnostic", "discard", "else", "enable", "false", "fn", "for", "if", "let", "loop",
    "override", "requires", "return", "struct", "switch", "true", "var", "while", "_",
    "<<=", ">>=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>", "++", "--", "&&",
    "||", "->", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "%", "&", "|", "^", "!", "~",
    "=", "(", ")", "[", "]", "{", "}", ",", ".", "::", ":", ";", "@",
};

constexpr std::string_view reserved_words[] = {
    "NULL", "Self", "abstract", "active", "alignas", "alignof", "as", "asm", "asm_fragment",
    "async", "attribute", "auto", "await", "become", "cast", "catch", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment",
    "concept", "const_cast", "consteval", "constexpr", "constinit", "crate", "debugger", "decltype",
    "delete", "demote", "demote_to_helper", "do", "dynamic_cast", "enum", "explicit", "export",
    "extends", "extern", "external", "fallthrough", "filter", "final", "finally", "friend", "from",
    "fxgroup", "get", "goto", "groupshared", "highp", "impl", "implements", "import", "inline",
    "instanceof", "interface", "layout", "lowp", "macro", "macro_rules", "match", "mediump", "meta",
    "mod", "module", "move", "mut", "mutable", "namespace", "new", "nil", "noexcept", "noinline",
    "nointerpolation", "non_coherent", "noncoherent", "noperspective", "null", "nullptr", "of",
    "operator", "package", "packoffset", "partition", "pass", "patch", "pixelfragment", "precise",
    "precision", "premerge", "priv", "protected", "pub", "public", "readonly", "ref", "regardless",
    "register", "reinterpret_cast", "require", "resource", "restrict", "self", "set", "shared",
    "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std", "subroutine",
    "super", "target", "template", "this", "thread_local", "throw", "trait", "try", "type",
    "typedef", "typeid", "typename", "typeof", "union", "unless", "unorm", "unsafe", "unsized",
    "use", "using", "varying", "virtual", "volatile", "wgsl", "where", "with", "writeonly", "yield",
};
// clang-format on

static_assert(std::size(spellings) == static_cast<std::size_t>(Symbol::at) + 1);
static_assert(std::is_sorted(std::begin(reserved_words), std::end(reserved_words)));

}  // namespace

std::string_view spelling_of(Symbol symbol) { return spellings[static_cast<std::size_t>(symbol)]; }

Symbol keyword_of(std::string_view word) {
  for (auto i = static_cast<int>(Symbol::alias); i <= static_cast<int>(Symbol::underscore); ++i) {
    if (spellings[i][0] == word[0] && spellings[i] == word) return static_cast<Symbol>(i);
  }
  return Symbol::identifier;
}

Symbol punctuation_of(std::string_view text) {
  for (auto i = static_cast<std::size_t>(Symbol::shift_left_equal); i < std::size(spellings); ++i) {
    if (spellings[i][0] == text[0] && text.starts_with(spellings[i])) return static_cast<Symbol>(i);
  }
  return Symbol::end;
}

bool is_reserved(std::string_view word) {
  return std::binary_search(std::begin(reserved_words), std::end(reserved_words), word);
}

}  // namespace weft::wgsl
