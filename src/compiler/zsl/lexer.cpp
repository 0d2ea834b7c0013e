#include "compiler/zsl/lexer.hpp"

#include <algorithm>
#include <string>

namespace weft::zsl {
namespace {

using wgsl::Symbol;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word(char c) { return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

std::size_t end_of_word(std::string_view text, std::size_t from) {
  while (from < text.size() && is_word(text[from])) ++from;
  return from;
}

// A point belongs to a number only before a digit, so that `0..n` is a range.
std::size_t number_length(std::string_view text) {
  std::size_t end = end_of_word(text, 0);
  if (text.starts_with("0x")) return end;
  const auto follows = [&](std::string_view marks) {
    return end + 1 < text.size() && marks.find(text[end]) != std::string_view::npos &&
           is_digit(text[end + 1]);
  };
  if (follows(".")) end = end_of_word(text, end + 1);
  if ((text[end - 1] | 0x20) == 'e' && follows("+-")) end = end_of_word(text, end + 1);
  return end;
}

class Lexer {
 public:
  explicit Lexer(const wgsl::Reporter& reporter)
      : reporter_(reporter), rest_(reporter.source.text) {
    reporter.require_within(wgsl::limits::source_size, rest_.size(), here_);
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  }

  std::vector<wgsl::Token> run() {
    std::vector<wgsl::Token> tokens;
    for (skip_blanks(); !rest_.empty(); skip_blanks()) {
      tokens.push_back(next());
      reporter_.require_within(wgsl::limits::tokens, tokens.size(), here_);
      rest_.remove_prefix(tokens.back().text.size());
      here_.column += tokens.back().text.size();
    }
    tokens.push_back({Symbol::end, here_});
    return tokens;
  }

 private:
  void skip_byte() {
    if (const std::size_t length = line_break_length(rest_)) {
      rest_.remove_prefix(length);
      here_ = {here_.line + 1, 1};
      return;
    }
    if ((rest_[0] & 0xC0) != 0x80) ++here_.column;
    rest_.remove_prefix(1);
  }

  void skip_blanks() {
    while (!rest_.empty()) {
      if (rest_.starts_with("//")) {
        while (!rest_.empty() && line_break_length(rest_) == 0) skip_byte();
      } else if (rest_.starts_with("/*")) {
        const std::size_t end = rest_.find("*/", 2);
        if (end == std::string_view::npos) reporter_.fail(here_, "this comment is never closed");
        for (const std::size_t after = rest_.size() - end - 2; rest_.size() > after;) skip_byte();
      } else if (rest_[0] == ' ' || rest_[0] == '\t' || line_break_length(rest_) != 0) {
        skip_byte();
      } else {
        return;
      }
    }
  }

  wgsl::Token next() const {
    const char first = rest_[0];
    if (is_digit(first)) return {Symbol::number, here_, rest_.substr(0, number_length(rest_))};
    if (is_word(first)) return {Symbol::identifier, here_, rest_.substr(0, end_of_word(rest_, 0))};
    if (rest_.starts_with("..")) return {Symbol::period, here_, rest_.substr(0, 2)};
    const bool doubled = rest_.starts_with("--") || rest_.starts_with("++");
    const Symbol symbol = wgsl::punctuation_of(doubled ? rest_.substr(0, 1) : rest_);
    if (symbol != Symbol::end) return {symbol, here_, rest_.substr(0, spelling_of(symbol).size())};
    if (first > ' ' && first < 0x7f) reporter_.fail(here_, "unexpected character '{}'", first);
    reporter_.fail(here_, "unexpected byte {:#04x}", static_cast<unsigned char>(first));
  }

  const wgsl::Reporter& reporter_;
  std::string_view rest_;
  Location here_{1, 1};
};

}  // namespace

std::vector<wgsl::Token> tokenize(const wgsl::Reporter& reporter) { return Lexer(reporter).run(); }

wgsl::Literal parse_number(const wgsl::Reporter& reporter, const wgsl::Token& token) {
  std::string text(token.text);
  std::erase(text, '_');
  const bool is_hex = text.starts_with("0x");
  char suffix = !is_hex && text.find_first_of(".eE") != std::string::npos ? 'f' : 'u';
  for (const std::string_view type : {"u32", "i32", "f32", "u", "i", "f"}) {
    if (!text.ends_with(type) || (is_hex && type[0] == 'f')) continue;
    suffix = type[0];
    text.erase(text.size() - type.size());
    break;
  }
  const std::string_view digits = is_hex ? "0123456789abcdefABCDEF" : "0123456789.eE+-";
  if (text.find_first_not_of(digits, is_hex ? 2 : 0) != std::string::npos ||
      (!is_hex && !is_digit(text.back())) || text == "0x") {
    reporter.fail(token.location, "'{}' is not a number; the suffixes are u32, i32 and f32",
                  token.text);
  }
  std::size_t zeros = 0;
  while (text[zeros] == '0' && is_digit(text[zeros + 1])) ++zeros;
  text = text.substr(zeros) + suffix;
  return wgsl::parse_number(reporter, {Symbol::number, token.location, text});
}

}  // namespace weft::zsl
