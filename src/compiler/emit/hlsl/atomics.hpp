#pragma once

#include <string>
#include <vector>

#include "compiler/emit/c/scalars.hpp"
#include "compiler/emit/hlsl/words.hpp"

namespace weft::emit {

/// The statements for the atomic operation `node` on `place`, given the operands after the pointer.
/// Unless it is a store, they assign the old value to the variable `old`.
std::vector<std::string> hlsl_atomic(const ir::Node& node, const WordPlace& place,
                                     const Operands& values, const std::string& old);

}  // namespace weft::emit
