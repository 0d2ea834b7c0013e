#include "compiler/wgsl/syntax/literal.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "compiler/ir/scalar_ops.hpp"

namespace weft::wgsl {
namespace {

using ir::Scalar;

// The pieces of a number, which follow each other in its text.
struct Spelling {
  bool is_hex = false;
  std::string_view mantissa;  // Digits, with at most one point.
  std::string_view exponent;  // With its letter.
  std::string_view suffix;

  bool has_float_form() const {
    return !exponent.empty() || mantissa.find('.') != std::string_view::npos;
  }
};

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_hex_digit(char c) { return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); }
bool is_suffix(char c) {
  return is_digit(c) || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

Spelling split(std::string_view text) {
  const auto at = [&](std::size_t i) { return i < text.size() ? text[i] : '\0'; };
  const auto skip = [&](std::size_t i, bool (*accepts)(char)) {
    while (accepts(at(i))) ++i;
    return i;
  };
  const bool is_hex = at(0) == '0' && (at(1) | 0x20) == 'x';
  const auto digit = is_hex ? is_hex_digit : is_digit;
  const std::size_t mantissa = is_hex ? 2 : 0;
  std::size_t exponent = skip(mantissa, digit);
  if (at(exponent) == '.') exponent = skip(exponent + 1, digit);
  std::size_t suffix = exponent;
  if ((at(exponent) | 0x20) == (is_hex ? 'p' : 'e')) {
    const bool has_sign = at(exponent + 1) == '+' || at(exponent + 1) == '-';
    const std::size_t digits = exponent + (has_sign ? 2 : 1);
    if (is_digit(at(digits))) suffix = skip(digits, is_digit);
  }
  return {is_hex, text.substr(mantissa, exponent - mantissa),
          text.substr(exponent, suffix - exponent),
          text.substr(suffix, skip(suffix, is_suffix) - suffix)};
}

std::optional<Scalar> type_of(const Spelling& number) {
  const std::string_view suffix = number.suffix;
  if (suffix.empty())
    return number.has_float_form() ? Scalar::abstract_float : Scalar::abstract_int;
  if (!number.has_float_form()) {
    if (suffix == "i") return Scalar::i32;
    if (suffix == "u") return Scalar::u32;
    if (suffix == "li") return Scalar::i64;
    if (suffix == "lu") return Scalar::u64;
  }
  if (number.is_hex && number.exponent.empty()) return std::nullopt;
  if (suffix == "f") return Scalar::f32;
  if (suffix == "h") return Scalar::f16;
  if (suffix == "lf") return Scalar::f64;
  return std::nullopt;
}

// Of a number that no double is near: whether it is too large, and not too small.
bool is_huge(const Spelling& number) {
  std::int64_t exponent = 0;
  for (const char c : number.exponent) {
    if (is_digit(c)) exponent = std::min<std::int64_t>(exponent * 10 + (c - '0'), 1 << 30);
  }
  if (number.exponent.find('-') != std::string_view::npos) exponent = -exponent;
  const auto point = std::min(number.mantissa.find('.'), number.mantissa.size());
  const auto first = number.mantissa.find_first_not_of("0.");
  const auto digits = static_cast<std::int64_t>(point) - static_cast<std::int64_t>(first);
  return exponent + digits * (number.is_hex ? 4 : 1) > 0;
}

double real_value(const Spelling& number, Scalar scalar) {
  const char* const first = number.mantissa.data();
  const char* const last = first + number.mantissa.size() + number.exponent.size();
  if (scalar == Scalar::f32 && !number.is_hex) {
    float rounded_once = 0;
    if (std::from_chars(first, last, rounded_once).ec == std::errc()) return rounded_once;
  }
  double value = 0;
  const auto format = number.is_hex ? std::chars_format::hex : std::chars_format::general;
  if (std::from_chars(first, last, value, format).ec == std::errc()) return value;
  return is_huge(number) ? std::numeric_limits<double>::infinity() : 0;
}

std::optional<std::uint64_t> integer_value(const Spelling& number, Scalar scalar) {
  std::uint64_t value = 0;
  const char* const first = number.mantissa.data();
  const auto parsed =
      std::from_chars(first, first + number.mantissa.size(), value, number.is_hex ? 16 : 10);
  const std::uint32_t bits = ir::bit_width(scalar) - (ir::is_signed(scalar) ? 1 : 0);
  if (parsed.ec != std::errc() || (bits < 64 && value >> bits != 0)) return std::nullopt;
  return value;
}

}  // namespace

std::size_t number_length(std::string_view text) {
  if (!is_digit(text[0]) && !(text[0] == '.' && text.size() > 1 && is_digit(text[1]))) return 0;
  const Spelling number = split(text);
  return (number.is_hex ? 2 : 0) + number.mantissa.size() + number.exponent.size() +
         number.suffix.size();
}

Literal parse_number(const Reporter& reporter, const Token& token) {
  const Spelling number = split(token.text);
  const std::optional<Scalar> scalar = type_of(number);
  if (!scalar || number.mantissa.empty() || number.mantissa == ".") {
    reporter.fail(token.location,
                  "'{}' is not a number; the suffixes are i, u, f, h, li, lu and lf", token.text);
  }
  if (!number.is_hex && !number.has_float_form() && number.mantissa.size() > 1 &&
      number.mantissa[0] == '0') {
    reporter.fail(token.location, "the number '{}' cannot have a leading zero", token.text);
  }
  if (ir::is_integer(*scalar)) {
    if (const auto value = integer_value(number, *scalar)) return {*scalar, *value};
  } else {
    const double value = real_value(number, *scalar);
    const ir::Bits bits = ir::encode_real(*scalar, value);
    const double held = ir::decode_real(*scalar, bits);
    if (std::isfinite(held)) {
      if (!number.is_hex || held == value) return {*scalar, bits};
      reporter.fail(token.location, "{} cannot hold {} exactly", ir::name_of(*scalar), token.text);
    }
  }
  reporter.fail(token.location, "{} does not fit in {}", token.text, ir::name_of(*scalar));
}

}  // namespace weft::wgsl
