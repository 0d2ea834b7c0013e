#pragma once

#include <complex>
#include <cstdint>

#include "array/fourier/plan.hpp"
#include "weft/device.hpp"

// Roots of unity. They are worked out on the host in its widest type, and rounded once.

namespace weft::arrays::fourier {

/// exp(-2 pi i power / order), exact on the axes.
std::complex<long double> unit_root(std::int64_t power, std::int64_t order);

/// The table of kernels/fourier/fft_roots.wgsl.
struct Roots {
  RawBuffer table;
  std::uint32_t bits = 0;
};

/// The roots of one order, in f32 or f64. The caller holds `lock_graph`.
Roots roots_of(const Device& device, DType precision, std::int64_t order);

/// A new table of the factors for the stages of `plan`. It is never empty.
RawBuffer make_twiddles(const Device& device, DType precision, const Plan& plan);

}  // namespace weft::arrays::fourier
