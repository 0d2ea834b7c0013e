#pragma once

#include "compiler/ir/module.hpp"

namespace weft::ir {

/// Throws an internal error if `module` breaks a rule of the IR: types, scopes or structure.
void validate(const Module& module);

}  // namespace weft::ir
