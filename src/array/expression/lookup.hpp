#pragma once

#include <span>
#include <string_view>

#include "array/expression/functions.hpp"

// Calls by name, for expressions and for Python.

namespace weft::expression {

/// The built-in function of that name, or null.
const Function* function_named(std::string_view name);

/// Calls `function`. `keywords` name the last of `arguments`.
Value call_built_in(const Function& function, std::span<const Value> arguments,
                    std::span<const std::string_view> keywords);

}  // namespace weft::expression
