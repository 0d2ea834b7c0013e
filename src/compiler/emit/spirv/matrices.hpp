#pragma once

#include "compiler/emit/spirv/memory.hpp"

// Subgroup matrices, as the cooperative matrices of SPV_KHR_cooperative_matrix.

namespace weft::spirv {

/// Chooses Vulkan's memory model if `module` has such matrices. It must come before any access.
void require_matrices(Encoder& encoder, const ir::Module& module);

/// The type of a subgroup matrix.
Id declare_matrix(Encoder& encoder, TypeTable& types, const ir::Type& type);

/// A load or a store through the array at `array`; `operands` are the node's others.
Id write_matrix_access(Code& code, Memory& memory, const ir::Node& node, const Place& array,
                       const Words& operands);

/// Any other operation on subgroup matrices.
Id write_matrix_value(Code& code, const ir::Node& node, const Words& operands);

}  // namespace weft::spirv
