#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "weft/error.hpp"

namespace weft {

/// A place in source text. Both count from 1, columns in characters; line 0 means nowhere.
struct Location {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// Named source text.
struct Source {
  std::string file;
  std::string text;
};

/// The bytes that the line break at the start of `text` takes, or 0 if there is none there.
/// The breaks are Unicode's, as WGSL counts them, with CRLF as one.
std::size_t line_break_length(std::string_view text);

/// `file:line:column: message`, then the source line, then a caret under the column.
std::string located_message(const Source& source, Location where, std::string_view message);

/// Throws an `Error` whose text is the located `error: message`.
[[noreturn]] void fail_at(const Source& source, Location where, std::string_view message,
                          ErrorCode code = ErrorCode::invalid_source);

}  // namespace weft
