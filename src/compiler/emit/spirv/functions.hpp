#pragma once

#include "compiler/emit/spirv/globals.hpp"
#include "compiler/emit/spirv/stage.hpp"

namespace weft::spirv {

/// The parts that write one module.
struct Writers {
  Code& code;
  Memory& memory;
  Globals& globals;
  Stage& stage;
};

/// Writes every function of a module that has been through `legalize`.
void write_functions(const ir::Module& module, const emit::SpirvOptions& options,
                     const Writers& writers);

}  // namespace weft::spirv
