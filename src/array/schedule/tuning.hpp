#pragma once

#include <cstdint>
#include <optional>

#include "weft/adapter.hpp"

namespace weft::arrays {

/// The numbers that shape the array kernels and their grids. The defaults suit a GPU. The first
/// five are powers of two.
struct Tuning {
  int map_group = 256;       ///< Invocations in a workgroup of an element-wise kernel.
  int reduce_group = 512;    ///< Invocations in a workgroup of a reduction.
  int loads_in_flight = 4;   ///< 16-byte loads that a reduction's invocation issues at once.
  int column_width = 16;     ///< Lanes across the columns, each with one run, in a workgroup.
  int partial_loads = 4;     ///< States that an invocation of the second stage loads at once.
  int groups_per_unit = 32;  ///< Workgroups for each compute unit, where a reduction is split.
  /// The cap on that for columns, which are fastest with few states, and all running at once.
  int column_groups_per_unit = 2;
  int tiles_per_lane = 4;   ///< The work that an invocation gets before more of them are used.
  int unrolled_cost = 320;  ///< The most that the copies of an expression in a kernel may cost.
  int softmax_loads = 4;  ///< 16-byte loads for each invocation of a softmax, where rows allow it.
  int tile_width = 8;     ///< Lanes across a tile of a map with transposed inputs; a power of two.
  int tile_loads = 2;     ///< Rows for each of them; single elements get four times both.
  int least_tiled_row = 48;  ///< With a shorter one, a plain workgroup covers enough rows.
  int map_loads = 4;         ///< Runs for each invocation of a map whose runs are single elements.
  int costly_map_loads = 1;  ///< The same for a large map with costly functions, whatever its runs.
  int large_map = 1 << 18;   ///< The runs from which those two hold.
  int short_loads = 16;      ///< The most loads with which one invocation takes a whole result.
  int short_bytes = 32;      ///< What it then loads at least, by taking several results.
  int least_short_results = 4096;  ///< Fewer are not worth a kernel for their length.
  int unsplit_tiles = 16;  ///< Tiles that a lane walks in less time than a second dispatch takes.
  int tally_runs = 32;     ///< Runs that an invocation adds up in workgroup memory.
  int single_loads = 16;   ///< `loads_in_flight` along rows whose runs are single elements.
  int single_group = 256;  ///< The most invocations in a workgroup that reduces those.
  /// How many lanes in a row are known to share a subgroup, from any multiple of that number on.
  int neighbours = 1;
  /// The lanes of a CPU's vectors, or 0. With them, a run is one element, since neighbouring lanes
  /// make one access, and a reduction is split into blocks by its size alone.
  int vector_lanes = 0;
  /// What a workgroup reduces along a row, where there are blocks. With a power of two, its
  /// streams would compete for the same lines of the cache.
  int block_elements = 150'000;
  /// The most tiles that one invocation of a reduction may walk.
  std::int64_t most_tiles_per_lane = std::int64_t{1} << 40;
  /// Counts and positions below this use 32-bit arithmetic. It leaves room to round up to tiles.
  std::int64_t narrow_limit = std::int64_t{1} << 31;
};

/// The tuning for a device.
Tuning tuning_for(const AdapterInfo& device);

/// Makes `tuning_for` give `tuning` for every device, or its own choice again.
void set_tuning(const std::optional<Tuning>& tuning);

}  // namespace weft::arrays
