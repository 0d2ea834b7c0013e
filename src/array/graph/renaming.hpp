#pragma once

#include <string>
#include <string_view>

#include "base/source.hpp"

namespace weft::arrays {

/// Valid WGSL without its directives, and with `prefix` before each name that it declares at module
/// scope, so that it can be pasted into another module.
std::string with_prefix(const Source& source, std::string_view prefix);

}  // namespace weft::arrays
