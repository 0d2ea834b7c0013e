#pragma once

#include "compiler/emit/msl/msl.hpp"

namespace weft::msl {

/// Prints a module that has been through all the passes that `emit::msl` runs. Each `return_` of an
/// entry point with outputs has an operand, which stands for those.
emit::MslSource print(const ir::Module& module, const emit::MslOptions& options);

}  // namespace weft::msl
