#pragma once

#include <span>
#include <string_view>

namespace weft {

/// A text file that `weft_embed` (cmake/embed.cmake) built into the program.
struct EmbeddedFile {
  std::string_view name;  ///< Without its folder.
  std::string_view text;
};

/// The text of the file called `name`, which must be among `files`.
std::string_view embedded_text(std::span<const EmbeddedFile> files, std::string_view name);

}  // namespace weft
