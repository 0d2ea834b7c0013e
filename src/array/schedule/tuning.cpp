#include "array/schedule/tuning.hpp"

#include <algorithm>
#include <bit>

#include "array/graph/storage.hpp"
#include "device/selection.hpp"

namespace weft::arrays {
namespace {

std::optional<Tuning> forced;  // Guarded by `lock_graph`.

}  // namespace

Tuning tuning_for(const AdapterInfo& device) {
  const auto lock = lock_graph();
  if (forced) return *forced;
  if (detail::is_gpu(device)) {
    Tuning tuning;
    const int most = static_cast<int>(std::bit_floor(device.limits.workgroup_invocations));
    tuning.map_group = std::min(tuning.map_group, most);
    tuning.reduce_group = std::min(tuning.reduce_group, most);
    // Weft's own functions are longer than CUDA's, and leave too few loads in flight.
    if (device.backend == Backend::vulkan) tuning.costly_map_loads = 2;
    // The other back ends do not promise how a workgroup is divided.
    if (device.backend == Backend::cuda) tuning.neighbours = static_cast<int>(device.subgroup_size);
    return tuning;
  }
  if (device.backend == Backend::cpu) {
    // Each fold is a chain of dependent steps, so two vectors go side by side.
    const int lanes = std::min(2 * static_cast<int>(device.subgroup_size), 16);
    return {.reduce_group = lanes,
            .partial_loads = 1,
            .unrolled_cost = 96,
            .softmax_loads = 1,
            .tile_width = lanes / 4,
            .tile_loads = 1,
            .map_loads = 1,
            .short_bytes = 1,
            .tally_runs = 256,
            .single_loads = 8,
            .vector_lanes = lanes};
  }
  // On a processor, idle lanes and barriers cost as much as work does.
  Tuning tuning{.map_group = 64,
                .reduce_group = 64,
                .partial_loads = 2,
                .groups_per_unit = 4,
                .column_groups_per_unit = 4,
                .tiles_per_lane = 16,
                .tile_width = 2,
                .tile_loads = 1,
                .map_loads = 1,
                .short_bytes = 1,
                .single_loads = 8};
  if (device.limits.loop_iterations != 0) {
    // A tile has up to 32 elements, and this leaves each 128 iterations, its functions' included.
    tuning.most_tiles_per_lane = device.limits.loop_iterations / (32 * 128) + 1;
  }
  return tuning;
}

void set_tuning(const std::optional<Tuning>& tuning) {
  const auto lock = lock_graph();
  forced = tuning;
}

}  // namespace weft::arrays
