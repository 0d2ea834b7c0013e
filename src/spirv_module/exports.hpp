#pragma once

#include "compiler/foreign/glsl.hpp"
#include "compiler/foreign/tools.hpp"

// SPIRV-Tools and glslang are as large as all the rest of Weft, and few programs need them. So
// libweft.so leaves them to a module, which it loads at its first SPIR-V or GLSL source.

namespace weft::foreign {

/// What the module holds. It is built with the library, and its folder is named for the version.
struct ModuleExports {
  decltype(&foreign::validate) validate;
  decltype(&foreign::freeze) freeze;
  decltype(&foreign::capability_name) capability_name;
  decltype(&foreign::compile_glsl) compile_glsl;
};

}  // namespace weft::foreign

/// The module's only symbol.
extern "C" const weft::foreign::ModuleExports* weft_spirv_exports();
