#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "array/graph/functions.hpp"
#include "array/graph/geometry.hpp"
#include "weft/array.hpp"

namespace weft::arrays {

/// The arguments of an element-wise function, for passing straight to a call.
struct Operands : std::span<const Operand* const> {
  Operands(std::initializer_list<const Operand*> list) : span(list.begin(), list.size()) {}
  explicit Operands(std::span<const Operand* const> list) : span(list) {}
};

/// The type in which `operands` meet, by NumPy's rules.
DType common_type(std::string_view operation, Operands operands);

/// A lazy `function` of `operands`, with the types that its `Typing` gives.
Array apply(Function function, Operands operands);

/// A lazy `function` that converts `operands` to `takes`, and its result to `gives`. Errors are
/// about `operation`.
Array apply_as(std::string_view operation, Function function, Operands operands, DType takes,
               DType gives);

/// `x` itself if it has that type, where `astype` always makes new elements.
Array as_type(const Array& x, DType type);

/// The lazy elements at `positions` in the storage of `table`, which must all lie within it.
Array gather(std::string_view operation, const Array& table, const Array& positions);

/// The position that `walk` has at each index of `shape`, as i64. It takes no memory, and nor do
/// its views, but it is only for use as an operand.
Array positions_of(const Shape& shape, const Walk& walk);

/// `x`, rounded to its type before any later operation: no multiply and add fuse across it, so that
/// every device gives the same bits.
Array rounded(const Array& x);

/// A lazy array with `value` in every element.
Array constant(std::string_view operation, const Shape& shape, Number value, DType dtype);

}  // namespace weft::arrays
