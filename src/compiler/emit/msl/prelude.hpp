#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/embedded.hpp"

namespace weft::msl {

/// The files of prelude/.
std::span<const EmbeddedFile> prelude_files();

/// The definitions that `code` needs before it.
std::string prelude(std::string_view code);

}  // namespace weft::msl
