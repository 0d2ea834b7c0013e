#pragma once

#include <string>
#include <string_view>

#include "weft/dtype.hpp"
#include "weft/semiring.hpp"

// Semirings in kernels. Errors name `operation`.

namespace weft::arrays {

/// The type of the weights, and of the results, where `semiring` meets elements of `type`.
DType semiring_type(std::string_view operation, const Semiring& semiring, DType type);

/// `weight` as `type` holds it: an infinity becomes an integer type's extreme value.
Number weight_in(Number weight, DType type);

/// A WGSL function `name()` that gives `weight` as `wide_type(type)`; no constant can be infinite.
std::string weight_function(std::string_view operation, std::string_view name, Number weight,
                            DType type);

/// WGSL that defines `semiring_zero()`, `semiring_one()`, `semiring_plus(a, b)` and
/// `semiring_times(a, b)` on `wide_type(type)`, where `type` is a result of `semiring_type`. It
/// needs and defines no other name. A user's expressions are checked here.
std::string semiring_source(std::string_view operation, const Semiring& semiring, DType type);

}  // namespace weft::arrays
