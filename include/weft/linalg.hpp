#pragma once

#include <optional>
#include <vector>

#include "weft/array.hpp"
#include "weft/semiring.hpp"

// Matrix products, with the meanings of NumPy and the Python array API standard. They are lazy, and
// element-wise work on a result is fused into the product's kernel. 16-bit floats are summed as
// f32.

namespace weft {

/// How to multiply: `matmul(a, b, {.semiring = Semiring::tropical()})`.
struct MatmulOptions {
  std::optional<Semiring> semiring{};  ///< In place of ordinary sums and products.
  /// Lets tensor cores round f32 factors to ten bits of fraction, which is several times faster.
  bool tf32 = false;
};

/// The product of the matrices in the last two axes; the others are broadcast. A vector counts as a
/// row on the left and as a column on the right, and the result lacks that axis.
Array matmul(const Array& a, const Array& b, const MatmulOptions& options = {});
/// The same in `semiring`. A sum of no terms is its zero.
Array matmul(const Array& a, const Array& b, const Semiring& semiring);

/// The sum of products over the last `axes` axes of `a` and the first `axes` of `b`.
Array tensordot(const Array& a, const Array& b, int axes = 2);
/// The sum of products over axis `a_axes[i]` of `a` and `b_axes[i]` of `b`, for each i. The result
/// has the other axes of `a`, and then those of `b`.
Array tensordot(const Array& a, const Array& b, const std::vector<int>& a_axes,
                const std::vector<int>& b_axes);

/// The sum of `conj(a) * b` along `axis` of each; the other axes are broadcast.
Array vecdot(const Array& a, const Array& b, int axis = -1);

/// NumPy's `dot`: the sum of products over the last axis of `a`, and the last but one of `b` or its
/// only one. With a scalar, it is `a * b`.
Array dot(const Array& a, const Array& b);

/// The product of each element of `a` with each of `b`, as a matrix.
Array outer(const Array& a, const Array& b);

}  // namespace weft
