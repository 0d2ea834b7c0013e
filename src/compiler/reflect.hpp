#pragma once

#include <string>
#include "compiler/ir/module.hpp"
#include "weft/reflection.hpp"

namespace weft {

/// What the entry point of `module` takes and needs.
Reflection reflect(const ir::Module& module);

/// What keeps an entry point from being a kernel on buffers alone, such as "is a vertex shader";
/// empty if nothing does.
std::string graphics_in(const Reflection& reflection);

}  // namespace weft
