#include "array/scan/tuning.hpp"

#include <algorithm>
#include <bit>

#include "array/graph/storage.hpp"
#include "device/selection.hpp"

namespace weft::arrays {
namespace {

std::optional<ScanTuning> forced;  // Guarded by `lock_graph`.

}  // namespace

ScanTuning scan_tuning_for(const AdapterInfo& device) {
  const auto lock = lock_graph();
  if (forced) return *forced;
  ScanTuning tuning;
  auto most = static_cast<int>(std::bit_floor(device.limits.workgroup_invocations));
  const int device_most = most;
  if (!detail::is_gpu(device)) {
    // On a processor, idle lanes and barriers cost as much as work does, and each thread starts on
    // a stretch of workgroups of its own.
    most = std::min(most, 64);
    tuning.scan_bytes = 128;
    tuning.tickets = true;
    tuning.sort_span_bytes = 1 << 22;
    tuning.lanes_per_unit = 256;
    tuning.segment_groups_per_unit = tuning.sort_groups_per_unit = 4;
    tuning.sort_items = 16;
    tuning.short_row = tuning.short_group = 128;
    tuning.few_searched = 0;
  } else if (device.backend == Backend::vulkan) {
    // On NVIDIA's driver, a scan is slower with fewer strips or with more.
    tuning.scan_group = tuning.argsort_group = 512;
    tuning.scan_bytes = 128;
    tuning.most_strips = 6;
    tuning.segment_group = 128;
    if (device.graphics) {
      // NVIDIA's driver then gives a compute unit about 64 KiB of workgroup memory. Three of these
      // workgroups fit it.
      tuning.sort_items = 14;
      tuning.argsort_group = 256;
      tuning.argsort_items = 7;
    }
  }
  if (device.kind == DeviceKind::software) {
    // A software driver takes seconds to compile the unrolled loops over a large tile.
    tuning.patience = 64;
    tuning.scan_bytes = 32;
    tuning.segment_bytes = 16;
    tuning.sort_items = tuning.argsort_items = 4;
  }
  // Each subgroup of a sort has counters of its own.
  tuning.sort_group = std::min(tuning.sort_group, 8 * static_cast<int>(device.subgroup_size));
  tuning.argsort_group = std::min(tuning.argsort_group, 2 * tuning.sort_group);
  for (int* group : {&tuning.plain_group, &tuning.scan_group, &tuning.segment_group,
                     &tuning.sort_group, &tuning.argsort_group, &tuning.merge_group}) {
    *group = std::max(std::min(*group, most), static_cast<int>(device.subgroup_size));
  }
  tuning.short_group = std::min(tuning.short_group, device_most);
  // This leaves each tile 2,048 iterations, those of its functions included.
  if (device.limits.loop_iterations != 0) tuning.most_tiles = device.limits.loop_iterations / 2048;
  return tuning;
}

void set_scan_tuning(const std::optional<ScanTuning>& tuning) {
  const auto lock = lock_graph();
  forced = tuning;
}

}  // namespace weft::arrays
