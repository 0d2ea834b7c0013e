#pragma once

#include <unordered_set>

#include "compiler/ir/module.hpp"

namespace weft::emit {

/// The loops of a lowered module that invocations may leave at different times, and that hold
/// another loop but no barrier, those of their callees included.
std::unordered_set<const ir::Node*> ragged_loop_nests(const ir::Module& module);

}  // namespace weft::emit
