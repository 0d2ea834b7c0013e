#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "compiler/passes/tiles.hpp"

namespace weft::passes {

/// The part of `expand_tiles` for subgroup matrices, which is one of the two passes below.
void expand_subgroup_matrices(ir::Module& module, const TileTarget& target,
                              std::span<const std::string> unchecked);

/// Keeps opaque matrices. One that is out of bounds or not aligned passes through workgroup memory.
/// False, with nothing changed, if the target has no room for that.
bool stage_matrices(ir::Module& module, const TileTarget& target,
                    std::span<const std::string> unchecked);

/// Turns each matrix into an array in each of `lanes`: a fragment if the target `has_units`.
void spread_matrices(ir::Module& module, std::uint32_t lanes, bool has_units,
                     std::span<const std::string> unchecked);

}  // namespace weft::passes
