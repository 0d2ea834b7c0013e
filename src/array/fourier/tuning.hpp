#pragma once

#include <cstdint>
#include <optional>

#include "weft/adapter.hpp"
#include "weft/dtype.hpp"

namespace weft::arrays::fourier {

/// The numbers that shape the transforms' kernels. The defaults suit f32 on a GPU.
struct Tuning {
  int radix = 32;         ///< The longest transform that one invocation does in its registers.
  int light_radix = 16;   ///< The same for lines taken one by one, so that more run at once.
  int prime = 31;         ///< The greatest prime factor that needs no chirp.
  int held = 32;          ///< The points that an invocation should hold at most.
  int group = 128;        ///< The invocations that a workgroup of short lines should have.
  int most_group = 512;   ///< The most that any may have.
  int capacity = 16384;   ///< The most points in a workgroup.
  int plane = 24576;      ///< The most numbers in its memory, padding included.
  int lines_across = 8;   ///< Neighbouring lines to take together, where their points lie apart.
  int fewest_across = 4;  ///< If not even this many fit, such lines take several passes.
  int banks = 32;         ///< Of workgroup memory, in numbers; 0 if it has none.
  /// Lines whose length is not a multiple of this are always taken together, if enough fit. On a
  /// CPU, the points of such a line would not fill whole vectors.
  int whole_line = 1;
  /// On a CPU, the lines that a workgroup takes at once where each invocation has one to itself.
  int lanes = 0;
  int lane_points = 0;  ///< The most that such a line may have.

  bool operator==(const Tuning&) const = default;
};

/// The tuning for f32 or f64 on a device.
Tuning tuning_for(const AdapterInfo& device, DType precision);

/// Makes `tuning_for` give `tuning` for every device, or its own choice again.
void set_tuning(const std::optional<Tuning>& tuning);

}  // namespace weft::arrays::fourier
