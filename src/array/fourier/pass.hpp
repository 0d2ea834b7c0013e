#pragma once

#include <cstdint>
#include <vector>

#include "array/fourier/transform.hpp"

namespace weft::arrays::fourier {

/// An axis that numbers the lines of a pass, with what a step along it adds to where a line starts:
/// positions of the transformed axis, and further elements of memory.
struct LineAxis {
  std::int64_t length = 1;
  std::int64_t source_offset = 0;
  std::int64_t sink_offset = 0;
  std::int64_t source_position = 0;
  std::int64_t sink_position = 0;
};

/// One trip through memory, in which each workgroup transforms whole lines.
struct Pass {
  std::int64_t length = 1;       ///< Of a line.
  std::int64_t source_step = 1;  ///< Positions between its points.
  std::int64_t sink_step = 1;
  std::vector<LineAxis> axes;   ///< Beyond those of the batch.
  std::int64_t root_order = 1;  ///< Of the factors for twisting or folding.
  bool twisted = false;
  bool in_lanes = false;  ///< Whether it is a whole transform, for which `goes_in_lanes`.
};

/// Queues `pass` between the ends of `transform`. The caller holds `lock_graph`.
void run_pass(const Device& device, const Transform& transform, const Pass& pass);

}  // namespace weft::arrays::fourier
