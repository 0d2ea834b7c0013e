#pragma once

#include "compiler/emit/spirv/memory.hpp"

// The operations through which invocations meet.

namespace weft::spirv {

/// An atomic operation on `place`; `values` are its operands after the pointer.
Id write_atomic(Code& code, Memory& memory, const ir::Node& node, const Place& place,
                const Words& values);

/// A barrier.
void write_barrier(Code& code, ir::Op op);

/// A subgroup operation on scalars.
Id write_subgroup(Code& code, const ir::Node& node, const Words& operands);

}  // namespace weft::spirv
