#include "base/embedded.hpp"

#include "base/format.hpp"

namespace weft {

std::string_view embedded_text(std::span<const EmbeddedFile> files, std::string_view name) {
  for (const EmbeddedFile& file : files) {
    if (file.name == name) return file.text;
  }
  fail(ErrorCode::internal, "no file called {} is built in", name);
}

}  // namespace weft
