#pragma once

#include "compiler/ir/module.hpp"
#include "weft/reflection.hpp"

namespace weft {

/// What the entry point of `module` takes and needs.
Reflection reflect(const ir::Module& module);

}  // namespace weft
