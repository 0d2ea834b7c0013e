#pragma once

#include <vector>

#include "array/fourier/tuning.hpp"

namespace weft::arrays::fourier {

/// What a workgroup's plan depends on.
struct LineForm {
  int points = 1;
  bool chirped = false;
  /// Whether neighbouring lines lie closer in the source than neighbouring points do, so that
  /// neighbouring lanes should load from them.
  bool loads_across = false;
  bool stores_across = false;  ///< The same for the sink.
  bool in_lanes = false;       ///< Whether each invocation has a whole line.

  bool operator==(const LineForm&) const = default;
};

/// As in kernels/fourier/fft_plan.wgsl.
struct Stage {
  int radix = 1;
  int butterflies = 1;
  int rounds = 1;
  int span = 1;
  int twiddles = 0;
  int line_lanes = 1;
  int member_lanes = 1;
  int line_pitch = 0;
  int block_pitch = 0;
  int point_pitch = 0;
};

/// How a workgroup transforms its lines.
struct Plan {
  int lines = 1;     ///< In a workgroup.
  int turns = 1;     ///< Times that it takes so many.
  int team = 1;      ///< Invocations for each.
  int held = 1;      ///< Points for each of those.
  int plane = 1;     ///< Numbers in workgroup memory.
  int twiddles = 0;  ///< Factors for all the stages.
  /// For a chirped line, those of two transforms. The second has the radices in reverse, so that
  /// it starts with the points where the first has left them.
  std::vector<Stage> stages;
};

/// The plan for lines of at most `tuning.capacity` points.
Plan plan_for(const LineForm& form, const Tuning& tuning);

}  // namespace weft::arrays::fourier
