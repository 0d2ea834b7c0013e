#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/embedded.hpp"

namespace weft::emit {

/// The files in prelude/.
std::span<const EmbeddedFile> cuda_prelude_files();

/// The parts of the prelude that `code` mentions. Each costs compile time, so the rest is left out.
std::string cuda_prelude(std::string_view code);

}  // namespace weft::emit
