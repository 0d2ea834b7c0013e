#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/error.hpp"

namespace weft {

/// A place in source text. Both count from 1, columns in characters; line 0 means nowhere.
struct Location {
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t file = 0;  ///< 0 for the source itself, and n for its nth import.
};

/// Named source text.
struct Source {
  std::string file;
  std::string text;
  std::vector<Source> imports;  ///< All that it imports, directly or not.

  /// The source that `where` lies in.
  const Source& at(Location where) const {
    return where.file == 0 || where.file > imports.size() ? *this : imports[where.file - 1];
  }
};

/// The bytes that the line break at the start of `text` takes, or 0 if there is none there.
/// The breaks are Unicode's, as WGSL counts them, with CRLF as one.
std::size_t line_break_length(std::string_view text);

/// `file:line:column: message`, then the source line, then a caret under the column.
std::string located_message(const Source& root, Location where, std::string_view message);

/// Throws an `Error` whose text is the located `error: message`.
[[noreturn]] void fail_at(const Source& source, Location where, std::string_view message,
                          ErrorCode code = ErrorCode::invalid_source);

}  // namespace weft
