#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "array/graph/functions.hpp"
#include "weft/ops.hpp"

// Errors are about the operation `name`.

namespace weft::arrays {

/// The type that `fold` gives of elements of `type`.
DType folded_type(Fold fold, DType type);

/// One bit for each of `axes` in `shape`; for every axis, all 64.
std::uint64_t axis_mask(std::string_view name, const Axes& axes, const Shape& shape);

/// The lazy `fold` of `x`. `of_nothing` is the result where the reduced axes are empty; without
/// one, that is an error.
Array reduce(std::string_view name, Fold fold, const Array& x, const ReduceOptions& options,
             std::optional<Number> of_nothing);

}  // namespace weft::arrays
