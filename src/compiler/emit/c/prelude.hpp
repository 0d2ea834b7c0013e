#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/embedded.hpp"

namespace weft::emit {

/// A file of definitions that emitted code may need.
struct PreludePart {
  std::string_view file;
  std::string_view mention;  ///< Found in any code that uses the part.
};

/// The text of the `parts` that `code` mentions, taken from `files`. A file that has several
/// mentions is listed once for each, in a row.
inline std::string prelude_for(std::string_view code, std::span<const PreludePart> parts,
                               std::span<const EmbeddedFile> files) {
  std::string text;
  std::string_view last;
  for (const PreludePart& part : parts) {
    if (part.file == last || code.find(part.mention) == std::string_view::npos) continue;
    last = part.file;
    text.append(embedded_text(files, part.file)).append("\n");
  }
  return text;
}

}  // namespace weft::emit
