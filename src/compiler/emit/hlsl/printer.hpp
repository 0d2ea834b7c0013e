#pragma once

#include <cstddef>

#include "compiler/emit/hlsl/hlsl.hpp"
#include "compiler/emit/hlsl/simplify.hpp"

namespace weft::emit {

/// Prints a module that has been through all the passes of `hlsl`, without the prelude. Its first
/// `library_functions` functions are the math library's.
HlslSource print_hlsl(const ir::Module& module, const HlslOptions& options,
                      const FlatVariables& flat, std::size_t library_functions);

}  // namespace weft::emit
