#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "array/expression/functions.hpp"
#include "weft/ops.hpp"
#include "weft/semiring.hpp"

// The signatures and the arguments that many of NumPy's functions share.

namespace weft::expression {

using Unary = Array (*)(const Operand&);
using Binary = Array (*)(const Operand&, const Operand&);
using Reduction = Array (*)(const Array&, const ReduceOptions&);

/// `name(x)`.
Function unary(std::string_view name, Unary apply);
/// `name(x1, x2)`.
Function binary(std::string_view name, Binary apply);
/// `name(a, axis=None, *, keepdims=False)`.
Function reduction(std::string_view name, Reduction apply);

/// The axes at position 1, and the flag at position `keepdims`.
ReduceOptions reduce_options(const Call& call, std::size_t keepdims);
/// The axes at `position`, or else all of them.
Axes axes_at(const Call& call, std::size_t position);
/// The integer at `position`, if one is given.
std::int64_t integer_or(const Call& call, std::size_t position, std::int64_t otherwise);
/// `x` in the type at `position`, if one is given.
Array converted(const Array& x, const Call& call, std::size_t position);
/// The type at `position`, if one is given.
DType dtype_or(const Call& call, std::size_t position, DType otherwise);
/// A semiring from its name, or from (zero, one, plus, times).
Semiring to_semiring(const Value& value, std::string_view role);

}  // namespace weft::expression
