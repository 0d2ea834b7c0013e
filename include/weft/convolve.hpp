#pragma once

#include <cstdint>
#include <optional>

#include "weft/array.hpp"

// Convolution and correlation of two arrays that both have one axis, as in NumPy, or both have two,
// as in `scipy.signal`. Neither may be empty. The result has the type in which the two meet.

namespace weft {

/// The part of the result that is wanted.
enum class ConvolveMode : std::uint8_t {
  full,   ///< Wherever the two overlap at all.
  same,   ///< The middle: as long as the longer of two lines, or as large as the first plane.
  valid,  ///< Wherever one lies wholly within the other.
};

/// How to compute the result.
enum class ConvolveMethod : std::uint8_t {
  /// The cheaper of the two. Integers stay exact, and a NaN or an infinity stays local.
  automatic,
  direct,  ///< Sums of products.
  /// A product of spectra. Its error follows the largest results, and one NaN spreads to all.
  fft,
};

/// `convolve(image, blur, {.mode = ConvolveMode::same})`.
struct ConvolveOptions {
  std::optional<ConvolveMode> mode{};  ///< By default full, but valid for `correlate` of lines.
  ConvolveMethod method = ConvolveMethod::automatic;
};

/// Element k of the full result is the sum over j of `a[k - j] * v[j]`.
Array convolve(const Array& a, const Array& v, const ConvolveOptions& options = {});
/// `convolve` of `a` with the reversed conjugate of `v`.
Array correlate(const Array& a, const Array& v, const ConvolveOptions& options = {});

/// `convolve`, for two axes only.
Array convolve2d(const Array& a, const Array& v, const ConvolveOptions& options = {});
/// `correlate`, for two axes only. As in SciPy, mode same starts one later along an axis on which
/// the length of `v` is even.
Array correlate2d(const Array& a, const Array& v, const ConvolveOptions& options = {});
/// `convolve` by FFT, which gives floats. Mode same gives the shape of `a`, for lines too.
Array fftconvolve(const Array& a, const Array& v, ConvolveMode mode = ConvolveMode::full);

}  // namespace weft
