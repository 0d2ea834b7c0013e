#pragma once

#include <cstdint>

#include "weft/device.hpp"

namespace weft::arrays::fourier {

/// The tables with which Bluestein's method turns a transform into a convolution.
struct Chirp {
  RawBuffer values;  ///< exp(-pi i n^2 / length), for each n below the length.
  /// The transform of their conjugates over `fast_length(2 * length - 1)` points, conjugated and
  /// divided by that number.
  RawBuffer spectrum;
};

/// The tables for one length, made if they have not been used lately. The caller holds
/// `lock_graph`.
Chirp chirp_for(const Device& device, DType precision, std::int64_t length);

}  // namespace weft::arrays::fourier
