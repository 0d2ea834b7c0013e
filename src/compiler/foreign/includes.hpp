#pragma once

#include <string>
#include <string_view>

#include "base/source.hpp"

namespace weft::foreign {

/// A source in GLSL or CUDA, whose imports are the files that it can reach by `#include "..."`,
/// whatever the preprocessor's conditions.
Source with_includes(Source source);

/// The file that `#include "name"` means in the file `from`.
std::string included_path(std::string_view from, std::string_view name);

}  // namespace weft::foreign
