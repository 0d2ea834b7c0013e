#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/embedded.hpp"

namespace weft::emit {

/// The files in prelude/. Those that end in .hip stand in for CUDA's own, and for its built-ins.
std::span<const EmbeddedFile> cuda_prelude_files();

/// The parts of the prelude that `code` mentions. Each costs compile time, so the rest is left out.
std::string cuda_prelude(std::string_view code);

/// `code` after the parts that it needs as HIP. All is in a namespace, where it hides whatever of
/// HIP's headers the compiler may have included.
std::string with_hip_prelude(std::string_view code);

}  // namespace weft::emit
