#include "base/source.hpp"

#include "base/format.hpp"

namespace weft {
namespace {

// Of a longer line, only this many characters either side of the column are shown.
constexpr std::uint32_t shown_characters = 120;

std::string_view line_of(std::string_view text, std::uint32_t line) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  while (line > 1 && !text.empty()) {
    const std::size_t length = line_break_length(text);
    text.remove_prefix(length == 0 ? 1 : length);
    if (length != 0) --line;
  }
  std::size_t end = 0;
  while (end < text.size() && line_break_length(text.substr(end)) == 0) ++end;
  return text.substr(0, end);
}

}  // namespace

std::size_t line_break_length(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] >= '\n' && text[0] <= '\r') return text.starts_with("\r\n") ? 2 : 1;
  if (text.starts_with("\xC2\x85")) return 2;
  return text.starts_with("\xE2\x80\xA8") || text.starts_with("\xE2\x80\xA9") ? 3 : 0;
}

std::string located_message(const Source& root, Location where, std::string_view message) {
  const Source& source = root.at(where);
  if (where.line == 0) return formatted("{}: {}", source.file, message);
  std::string shown;
  std::string indent;
  std::uint32_t column = 0;
  for (const char character : line_of(source.text, where.line)) {
    const auto byte = static_cast<unsigned char>(character);
    const bool starts_character = (byte & 0xC0) != 0x80;
    if (starts_character) ++column;
    if (column + shown_characters < where.column) continue;
    if (column > where.column + shown_characters) break;
    const bool is_control = (byte < 0x20 && character != '\t') || byte == 0x7f;
    shown += is_control ? '?' : character;
    if (starts_character && column < where.column) indent += character == '\t' ? '\t' : ' ';
  }
  return formatted("{}:{}:{}: {}\n{}\n{}^", source.file, where.line, where.column, message, shown,
                   indent);
}

void fail_at(const Source& source, Location where, std::string_view message, ErrorCode code) {
  throw Error(code, located_message(source, where, formatted("error: {}", message)));
}

}  // namespace weft
