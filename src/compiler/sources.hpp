#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "compiler/ir/module.hpp"
#include "weft/compile.hpp"

namespace weft {

/// `text` under its name, with all that it imports or includes. No later step reads a file.
Source whole_source(std::string_view text, const KernelOptions& options);

/// One entry point of such a source, in WGSL or ZSL.
std::unique_ptr<ir::Module> translate_source(const Source& source, const KernelOptions& options);

/// `compile_source`, for such a source.
std::string compile_whole(const Source& whole, Target target, const KernelOptions& options);

}  // namespace weft
