#pragma once

#include <cstdint>
#include <optional>

#include "weft/array.hpp"
#include "weft/ops.hpp"

// Discrete Fourier transforms of any length, as in `numpy.fft`. The other axes are a batch. f32 and
// c64, and the 16-bit floats, are transformed in single precision, and all other types in double.

namespace weft {

/// Which transforms are divided by the number of points.
enum class FftNorm : std::uint8_t {
  backward,  ///< The inverse ones.
  ortho,     ///< Both, by its square root.
  forward,   ///< The forward ones.
};

/// A transform along one axis: `fft(a, {.n = 1024, .axis = 0})`.
struct FftOptions {
  /// The points, to which the input is cut or padded with zeros. By default the axis's length m, or
  /// 2 * (m - 1) where the result is real.
  std::optional<std::int64_t> n{};
  int axis = -1;
  FftNorm norm = FftNorm::backward;
};

/// A transform along several axes: `fftn(a, {.axes = {0, 2}})`.
struct FftnOptions {
  std::optional<Shape> s{};  ///< As `FftOptions::n`, for each axis; -1 for the axis's length.
  Axes axes{};               ///< By default the last `s.size()` axes, or else all.
  FftNorm norm = FftNorm::backward;
};

/// Element k is the sum over j of `x[j] * exp(-2 pi i j k / n)`.
Array fft(const Array& x, const FftOptions& options = {});
/// The inverse of `fft`.
Array ifft(const Array& x, const FftOptions& options = {});
/// The first `n / 2 + 1` elements of `fft`, which say all about an array that is not complex.
Array rfft(const Array& x, const FftOptions& options = {});
/// The inverse of `rfft`: n real elements.
Array irfft(const Array& x, const FftOptions& options = {});
/// The n real elements of `fft` of a Hermitian sequence, from its first half.
Array hfft(const Array& x, const FftOptions& options = {});
/// The inverse of `hfft`.
Array ihfft(const Array& x, const FftOptions& options = {});

/// `fft` along each of several axes.
Array fftn(const Array& x, const FftnOptions& options = {});
/// The inverse of `fftn`.
Array ifftn(const Array& x, const FftnOptions& options = {});
/// `rfft` along the last of the axes, and `fft` along the others.
Array rfftn(const Array& x, const FftnOptions& options = {});
/// The inverse of `rfftn`.
Array irfftn(const Array& x, const FftnOptions& options = {});

/// `fftn`, by default along the last two axes.
Array fft2(const Array& x, const FftnOptions& options = {});
/// The inverse of `fft2`.
Array ifft2(const Array& x, const FftnOptions& options = {});
/// `rfftn`, by default along the last two axes.
Array rfft2(const Array& x, const FftnOptions& options = {});
/// The inverse of `rfft2`.
Array irfft2(const Array& x, const FftnOptions& options = {});

/// The frequency of each element of `fft`, for `n` samples that lie `d` apart.
Array fftfreq(std::int64_t n, double d = 1, DType dtype = DType::f64);
/// The same for `rfft`.
Array rfftfreq(std::int64_t n, double d = 1, DType dtype = DType::f64);
/// A copy with frequency 0 moved to the middle of each of `axes`.
Array fftshift(const Array& x, const Axes& axes = {});
/// The inverse of `fftshift`.
Array ifftshift(const Array& x, const Axes& axes = {});

}  // namespace weft
