#pragma once

#include <cstddef>
#include <span>

#include "compiler/ir/module.hpp"

// The meaning of each operation on scalars, written once for constant folding and the interpreter.

namespace weft::ir {

/// Computes `result[i]` from `a[i]`, `b[i]` and `c[i]`, as many of them as the operation takes,
/// for each i below `count`. Any bits are safe operands; `result` may be one of them.
using LaneFunction = void (*)(Bits* result, const Bits* a, const Bits* b, const Bits* c,
                              std::size_t count);

/// The function for a component-wise `op` whose first operand has the type `operand`, or null if
/// there is no such operation. The exponents of ldexp and frexp_exponent are i32.
LaneFunction lane_function(Op op, Scalar operand);

/// The function for `Op::convert`.
LaneFunction conversion_function(Scalar from, Scalar to);

/// The bits of the value of type `scalar` that `Op::convert` makes from an f64.
Bits encode_real(Scalar scalar, double value);
/// The bits of the value of type `scalar` that `Op::convert` makes from an i64.
Bits encode_integer(Scalar scalar, std::int64_t value);
/// The nearest double to a value of any scalar type.
double decode_real(Scalar scalar, Bits bits);
/// An integer or boolean, sign-extended if its type is signed.
std::int64_t decode_integer(Scalar scalar, Bits bits);

/// The least and greatest values that a float type and an integer type both hold.
struct CommonRange {
  double low;
  double high;
};
/// The range to which `Op::convert` clamps a float on its way to an integer.
CommonRange common_range(Scalar real, Scalar integer);

/// What WGSL refuses in a constant expression, though it has a defined result at run time.
enum class Fault : std::uint8_t {
  none,
  overflow,          ///< An abstract integer left 64 bits, or the least integer was divided by -1.
  not_finite,        ///< A float result is infinite or NaN.
  division_by_zero,  ///< Of integers.
};

/// The fault, if any, of a component-wise `op` that made `result` from `operands`.
Fault fault_of(Op op, Scalar operand, std::span<const Bits> operands, Bits result);

}  // namespace weft::ir
