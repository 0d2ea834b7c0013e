#include "array/fourier/tuning.hpp"

#include <algorithm>
#include <bit>

#include "array/graph/lock.hpp"
#include "device/selection.hpp"

namespace weft::arrays::fourier {
namespace {

std::optional<Tuning> forced;  // Guarded by `lock_graph`.

Tuning preferred(const AdapterInfo& device, DType precision) {
  if (!detail::is_gpu(device)) {
    const int lanes = std::clamp(static_cast<int>(device.subgroup_size), 8, 16);
    return {.radix = 8,
            .prime = 13,
            .held = 16,
            .group = 64,
            .capacity = 8192,
            .lines_across = lanes,
            .fewest_across = lanes,
            .banks = 0,
            .whole_line = 64,
            .lanes = std::max(static_cast<int>(4 * device.subgroup_size / size_of(precision)), 2),
            .lane_points = 8192};
  }
  if (precision == DType::f32) return {};
  return {.radix = 16,
          .prime = 13,
          .held = 16,
          .capacity = 8192,
          .plane = 12288,
          .lines_across = 4,
          .fewest_across = 2,
          .banks = 16};
}

}  // namespace

Tuning tuning_for(const AdapterInfo& device, DType precision) {
  const auto lock = lock_graph();
  Tuning tuning = forced ? *forced : preferred(device, precision);
  const auto at_most = [](int& number, std::uint64_t limit) {
    number = static_cast<int>(std::min<std::uint64_t>(number, limit));
  };
  at_most(tuning.most_group, std::bit_floor(device.limits.workgroup_invocations));
  at_most(tuning.group, tuning.most_group);
  at_most(tuning.plane, device.limits.workgroup_bytes / size_of(precision));
  at_most(tuning.capacity, std::bit_floor(static_cast<unsigned>(tuning.plane) * 7 / 8));
  at_most(tuning.capacity, static_cast<std::uint64_t>(tuning.most_group) * tuning.held);
  return tuning;
}

void set_tuning(const std::optional<Tuning>& tuning) {
  const auto lock = lock_graph();
  forced = tuning;
}

}  // namespace weft::arrays::fourier
