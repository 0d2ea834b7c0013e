#pragma once

#include <span>
#include <string_view>

#include "base/embedded.hpp"

namespace weft::arrays {

/// The files of kernels/.
std::span<const EmbeddedFile> kernel_files();

/// The text of one of them.
inline std::string_view kernel_file(std::string_view name) {
  return embedded_text(kernel_files(), name);
}

}  // namespace weft::arrays
