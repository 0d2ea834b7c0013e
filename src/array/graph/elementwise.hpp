#pragma once

#include <initializer_list>
#include <string_view>

#include "array/graph/functions.hpp"
#include "weft/array.hpp"

namespace weft::arrays {

/// The arguments of an element-wise function.
using Operands = std::initializer_list<const Operand*>;

/// The type in which `operands` meet, by NumPy's rules.
DType common_type(std::string_view operation, Operands operands);

/// A lazy `function` of `operands`, with the types that its `Typing` gives.
Array apply(Function function, Operands operands);

/// A lazy `function` that converts `operands` to `takes`, and its result to `gives`. Errors are
/// about `operation`.
Array apply_as(std::string_view operation, Function function, Operands operands, DType takes,
               DType gives);

/// A lazy array with `value` in every element.
Array constant(std::string_view operation, const Shape& shape, Number value, DType dtype);

}  // namespace weft::arrays
