#pragma once

#include <span>

#include "compiler/emit/llvm/code.hpp"
#include "compiler/ir/module.hpp"

// The IR's arithmetic on operands that are all scalars or all vectors.

namespace weft::simd {

/// What holds a value of type `scalar`. The 16-bit floats are held as their bits.
Element element_of(ir::Scalar scalar);

/// The liberties that may be taken with floats.
enum class Rounding : std::uint8_t {
  exact,
  fused,  ///< A product and a sum may round once.
  fast,   ///< Quotients and roots may be approximate, too.
};

/// A component-wise operation whose first operand has the type `scalar`. The math library's
/// functions are not among them.
Operand compute(Code& code, ir::Op op, ir::Scalar scalar, std::span<const Operand> in,
                Rounding rounding = Rounding::exact);

/// `Op::convert`, after `define_arithmetic`.
Operand convert(Code& code, const Operand& value, ir::Scalar from, ir::Scalar to);

}  // namespace weft::simd
