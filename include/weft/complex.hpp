#pragma once

#include "weft/array.hpp"

// The parts of complex arrays. Arithmetic, `abs`, `sqrt`, the exponentials and the angles of
// weft/ops.hpp take complex arrays too. Each result here is a new array, not a view.

namespace weft {

/// `real + imaginary * i`: c128 if the parts meet as f64, and otherwise c64.
Array make_complex(const Operand& real, const Operand& imaginary);
/// The real part; `x` itself if it is not complex.
Array real(const Operand& x);
/// The imaginary part; zeros if `x` is not complex.
Array imag(const Operand& x);
/// The complex conjugate.
Array conj(const Operand& x);
/// The angle from the positive real axis, from -pi to pi.
Array angle(const Operand& x);

}  // namespace weft
