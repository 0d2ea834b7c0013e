#pragma once

#include <vector>

#include "compiler/emit/llvm/memory.hpp"

namespace weft::simd {

/// The scalars of the result of `node`, which is of `Family::atomic` and has the operands `in`
/// after its pointer. Memory that is not `contended` is reached by this thread alone.
std::vector<Value> atomic_operation(Gang& gang, Workspace& workspace, const ir::Node& node,
                                    const Address& address, const std::vector<Value>& in,
                                    const Takers& takers, bool contended, bool is_used);

}  // namespace weft::simd
