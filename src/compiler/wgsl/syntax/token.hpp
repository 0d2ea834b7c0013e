#pragma once

#include <cstdint>
#include <string_view>

#include "base/source.hpp"

namespace weft::wgsl {

/// The kinds of token. token.cpp spells each, in this order.
// clang-format off
enum class Symbol : std::uint8_t {
  end, identifier, number, string, template_open, template_close,
  // Keywords.
  alias, break_, case_, const_, const_assert, continue_, continuing, default_, diagnostic, discard,
  else_, enable, false_, fn, for_, if_, let, loop, override_, requires_, return_, struct_, switch_,
  true_, var, while_, underscore,
  // Punctuation, with each symbol before those that are a prefix of it.
  shift_left_equal, shift_right_equal, plus_equal, minus_equal, star_equal, slash_equal,
  percent_equal, and_equal, or_equal, xor_equal,
  shift_left, shift_right, plus_plus, minus_minus, and_and, or_or, arrow,
  equal_equal, not_equal, less_equal, greater_equal, less, greater,
  plus, minus, star, slash, percent, and_, or_, xor_, bang, tilde, equal,
  left_paren, right_paren, left_bracket, right_bracket, left_brace, right_brace,
  comma, period, colon_colon, colon, semicolon, at,
};
// clang-format on

struct Token {
  Symbol symbol = Symbol::end;
  Location location;
  std::string_view text;
};

/// How a keyword or a punctuation mark is written; a description of any other kind.
std::string_view spelling_of(Symbol symbol);
/// The keyword that `word` spells, or else `Symbol::identifier`.
Symbol keyword_of(std::string_view word);
/// The longest punctuation mark at the start of `text`, or else `Symbol::end`.
Symbol punctuation_of(std::string_view text);
/// Whether WGSL keeps `word` for future use.
bool is_reserved(std::string_view word);

constexpr bool is_keyword(Symbol symbol) {
  return symbol >= Symbol::alias && symbol <= Symbol::while_;
}
constexpr bool is_compound_assignment(Symbol symbol) {
  return symbol >= Symbol::shift_left_equal && symbol <= Symbol::xor_equal;
}
constexpr bool is_comparison(Symbol symbol) {
  return symbol >= Symbol::equal_equal && symbol <= Symbol::greater;
}

}  // namespace weft::wgsl
