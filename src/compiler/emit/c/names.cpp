#include "compiler/emit/c/names.hpp"

#include "base/format.hpp"

namespace weft::emit {
namespace {

constexpr std::size_t max_stem_length = 200;

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

}  // namespace

std::string Names::claim(std::string_view wanted) {
  std::string stem;
  for (const char c : wanted.substr(0, max_stem_length)) {
    if (static_cast<unsigned char>(c) >= 0x80) {
      stem += formatted("x{:02x}", static_cast<unsigned char>(c));
    } else if (is_letter(c) || (c >= '0' && c <= '9')) {
      stem += c;
    } else if (!stem.empty() && !stem.ends_with('_')) {
      stem += '_';
    }
  }
  if (stem.ends_with('_')) stem.pop_back();
  if (stem.empty() || !is_letter(stem[0])) stem.insert(stem.begin(), 'n');
  std::string name = stem + '_';
  unsigned& repeats = claims_[name];
  if (repeats == 0) {
    repeats = 1;
    return name;
  }
  do {
    name = formatted("{}_{}_", stem, repeats++);
  } while (!claims_.try_emplace(name, 1).second);
  return name;
}

std::string quoted_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = byte >= 0x20 && byte != 0x7f && c != '"' && c != '\\' && c != '?';
    literal += is_plain ? c : '_';
  }
  return literal + '"';
}

}  // namespace weft::emit
