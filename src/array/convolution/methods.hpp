#pragma once

#include <string_view>

#include "weft/array.hpp"

// The ways of making a part of a full convolution.

namespace weft::arrays::convolution {

/// Two arrays of two axes and of one type, which has 32 bits or more, and the part that is wanted.
struct Problem {
  std::string_view operation;
  Array signal;
  Array taps;   ///< The one with fewer elements.
  Shape start;  ///< In the full result.
  Shape shape;
};

/// Direct sums, a tile of results in each workgroup. A valid `estimate`, from `by_fft`, is taken
/// instead unless a NaN or an infinity has spoilt it.
Array by_tiles(const Problem& problem, const Array& estimate = {});

/// Whether every result meets all the taps, as `by_reduction` needs.
bool is_interior(const Problem& problem);

/// Direct sums, each shared among many invocations: for few results of many taps.
Array by_reduction(const Problem& problem);

/// The lengths of the transforms of `by_fft`.
Shape transform_shape(const Problem& problem);

/// A product of spectra, for floats. The result is a view.
Array by_fft(const Problem& problem);

/// `x` with both of its axes reversed.
Array reversed(const Array& x);

}  // namespace weft::arrays::convolution
