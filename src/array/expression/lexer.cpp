#include "array/expression/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <optional>
#include <string>

#include "base/format.hpp"

namespace weft::expression {
namespace {

// Each comes before those that are a prefix of it.
constexpr auto long_symbols = std::to_array<std::string_view>(
    {"**=", "//=", "<<=", ">>=", "...", "**", "//", "<<", ">>", "<=", ">=",
     "==",  "!=",  "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^="});
constexpr std::string_view short_symbols = "+-*/%@&|^~<>()[],:.=;";

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Every character beyond ASCII counts as a letter.
bool is_word(char c) {
  return is_digit(c) || c == '_' || (lower(c) >= 'a' && lower(c) <= 'z') ||
         static_cast<unsigned char>(c) >= 0x80;
}

int base_of(std::string_view number) {
  if (number.size() < 2 || number[0] != '0') return 10;
  const char mark = lower(number[1]);
  return mark == 'x' ? 16 : mark == 'o' ? 8 : mark == 'b' ? 2 : 10;
}

/// Takes in any letters that follow, so that "2a" is reported as one bad number.
std::size_t number_length(std::string_view text) {
  std::size_t end = 1;
  for (; end < text.size(); ++end) {
    const bool signs_exponent = (text[end] == '+' || text[end] == '-') &&
                                lower(text[end - 1]) == 'e' && base_of(text) == 10;
    if (!is_word(text[end]) && text[end] != '.' && !signs_exponent) break;
  }
  return end;
}

std::optional<Scalar> parse_integer(std::string_view digits, int base) {
  if (digits.empty()) return std::nullopt;
  Integer value = 0;
  for (const char character : digits) {
    const std::size_t digit = std::string_view("0123456789abcdef", base).find(lower(character));
    if (digit == std::string_view::npos) return std::nullopt;
    value = std::get<Integer>(scalar_binary("*", value, Integer{base}));
    value = std::get<Integer>(scalar_binary("+", value, Integer{digit}));
  }
  // Python refuses "010", which C reads as octal.
  if (base == 10 && digits[0] == '0' && value != 0) return std::nullopt;
  return value;
}

std::optional<Scalar> parse_real(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size()) return std::nullopt;
  if (error == std::errc()) return value;
  const bool tiny = text.find('-') != std::string_view::npos ||
                    (text.find_first_of("eE") == std::string_view::npos &&
                     text.find_first_not_of('0') == text.find('.'));
  return tiny ? 0.0 : std::numeric_limits<double>::infinity();
}

std::optional<Scalar> parse_number(std::string_view text) {
  if (text.ends_with('_') || text.find("__") != std::string_view::npos) return std::nullopt;
  std::string plain(text);
  std::erase(plain, '_');
  if (const int base = base_of(plain); base != 10) return parse_integer(plain.substr(2), base);
  if (plain.find_first_of(".eE") != std::string::npos) return parse_real(plain);
  return parse_integer(plain, 10);
}

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), rest_(source.text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
  }

  Token next() {
    skip_blanks();
    if (rest_.empty()) return {.where = where_};
    if (is_digit(rest_[0]) || (rest_[0] == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
      return number();
    }
    if (is_word(rest_[0])) {
      return take(Token::Kind::name, std::ranges::find_if_not(rest_, is_word) - rest_.begin());
    }
    if (rest_[0] == '"' || rest_[0] == '\'') {
      const std::size_t close = rest_.find(rest_[0], 1);
      if (close >= rest_.find('\n')) fail_at(source_, where_, "the string has no closing quote");
      return take(Token::Kind::string, close + 1);
    }
    for (const std::string_view symbol : long_symbols) {
      if (rest_.starts_with(symbol)) return take(Token::Kind::symbol, symbol.size());
    }
    if (short_symbols.find(rest_[0]) != std::string_view::npos) return take(Token::Kind::symbol, 1);
    fail_at(source_, where_, "unexpected character");
  }

 private:
  void skip_blanks() {
    while (!rest_.empty()) {
      if (const std::size_t length = line_break_length(rest_)) {
        rest_.remove_prefix(length);
        where_ = {where_.line + 1, 1};
      } else if (rest_[0] == ' ' || rest_[0] == '\t') {
        rest_.remove_prefix(1);
        ++where_.column;
      } else {
        return;
      }
    }
  }

  Token take(Token::Kind kind, std::size_t length) {
    const Token token{.kind = kind, .text = rest_.substr(0, length), .where = where_};
    where_.column += length - std::ranges::count_if(token.text, is_continuation);
    rest_.remove_prefix(length);
    return token;
  }

  Token number() {
    Token token = take(Token::Kind::number, number_length(rest_));
    token.imaginary = lower(token.text.back()) == 'j';
    std::optional<Scalar> value;
    try {
      value = token.imaginary ? parse_real(token.text.substr(0, token.text.size() - 1))
                              : parse_number(token.text);
    } catch (const Error& error) {
      fail_at(source_, token.where, error.what(), error.code());
    }
    if (!value) fail_at(source_, token.where, formatted("'{}' is not a number", token.text));
    token.number = *value;
    return token;
  }

  const Source& source_;
  std::string_view rest_;
  Location where_{1, 1};
};

}  // namespace

std::vector<Token> tokenize(const Source& source) {
  Lexer lexer(source);
  std::vector<Token> tokens;
  do {
    tokens.push_back(lexer.next());
  } while (tokens.back().kind != Token::Kind::end);
  return tokens;
}

}  // namespace weft::expression
