#pragma once

#include <string_view>

#include "array/expression/value.hpp"

namespace weft::expression {

/// Python's `target symbol= right`, for an arithmetic or bitwise symbol or `@`. As in NumPy, it is
/// an error if the result is of a higher kind than `target`.
void operate_in_place(std::string_view symbol, const Array& target, const Value& right);

}  // namespace weft::expression
