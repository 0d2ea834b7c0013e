#pragma once

#include <optional>

#include "array/expression/value.hpp"

namespace weft::expression {

/// The array that a number, or nested sequences of numbers and arrays, spell. Numbers are converted
/// on the host, each straight to `dtype`; it is an error if an integer type cannot hold one.
Array literal_array(const Value& value, std::optional<DType> dtype = {});

}  // namespace weft::expression
