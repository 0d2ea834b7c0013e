#pragma once

#include <span>
#include <string_view>

#include "base/source.hpp"
#include "weft/kernel_options.hpp"

namespace weft::wgsl {

/// False for nearly every text that imports nothing, and quick.
inline bool may_import(std::string_view text) { return text.find("::") != std::string_view::npos; }

/// `source` with the text of each module that it imports, taken from `modules` or else from the
/// files beside it. The result alone decides what is compiled: no later step reads a file.
Source with_imports(Source source, std::span<const ModuleSource> modules = {});

}  // namespace weft::wgsl
