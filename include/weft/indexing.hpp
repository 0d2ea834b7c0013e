#pragma once

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "weft/array.hpp"

// Reading and writing by arrays of indices and by masks. Reading gives a lazy copy, which fuses
// into what uses it; writing is queued at once.
//
// A call waits for its indices, to check them, and for its masks, to count them. A negative index
// counts from the end. Where indices repeat in a write, the last value stays.

namespace weft {

/// What becomes of an index that is out of range. Only `raise` has to wait for the indices.
enum class IndexMode : std::uint8_t {
  raise,  ///< It is an error.
  wrap,   ///< It is taken modulo the length.
  clip,   ///< It becomes the first or the last; a negative one is the first.
};

/// Where `take` looks.
struct TakeOptions {
  std::optional<int> axis{};  ///< By default in the elements in C order.
  IndexMode mode = IndexMode::raise;
};

/// The slices at `indices` along an axis, which gives way to the axes of `indices`.
Array take(const Array& x, const Array& indices, const TakeOptions& options = {});
/// For each line along `axis`, the elements at the same line of `indices`, as `argsort` gives them.
Array take_along_axis(const Array& x, const Array& indices, int axis = -1);
/// Writes `values` to the elements that `take_along_axis` would read.
void put_along_axis(const Array& x, const Array& indices, const Operand& values, int axis = -1);

/// A copy of `x` with `values` in the slices at `indices` along `axis`.
Array scatter(const Array& x, const Array& indices, const Operand& values, int axis = 0);
/// A copy of `x` with `values` added to those slices, as often as an index occurs. The order of
/// the additions is not fixed, so the rounding of floats may vary.
Array scatter_add(const Array& x, const Array& indices, const Operand& values, int axis = 0);

/// The elements where `mask`, which has the shape of `x`, is nonzero, in C order.
Array extract(const Array& mask, const Array& x);

/// One item of a subscript: an `Index`, an array of indices, or a boolean mask of one axis or more.
using Selector = std::variant<Index, Array>;

/// NumPy's `x[...]`: `take_at(a, {a > 0})`, `take_at(a, {Slice{}, columns})`. With no array among
/// `selectors`, it is a view.
Array take_at(const Array& x, const std::vector<Selector>& selectors);
/// NumPy's `x[...] = values`.
void put_at(const Array& x, const std::vector<Selector>& selectors, const Operand& values);
/// NumPy's `add.at`: `scatter_add` in place, by any subscript.
void add_at(const Array& x, const std::vector<Selector>& selectors, const Operand& values);

}  // namespace weft
