#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"
#include "compiler/passes/tiles.hpp"

namespace weft::passes {

/// The choices that `lower` leaves to its caller.
struct LowerOptions {
  bool long_arrays = false;            ///< A runtime-sized array may have 2^31 elements or more.
  bool split_grid = false;             ///< Runs `offset_grid`, which adds a binding.
  std::vector<std::string> unchecked;  ///< Variables that get no bounds checks.
  bool validate = false;               ///< Runs the validator after every pass.
  std::uint32_t subgroup_size = 0;     ///< As `expand_collectives` takes it.
  TileTarget tiles;
  bool unrolls = false;  ///< Runs `unroll_loops`, for a compiler that may ignore the request.
};

/// Runs the passes in passes.hpp, with `expand_tiles` and `expand_collectives`, which leaves what a
/// scalar target such as CUDA can print. Prints and assertions that have not been recorded
/// (messages/record.hpp) are dropped.
void lower(ir::Module& module, const LowerOptions& options);

}  // namespace weft::passes
