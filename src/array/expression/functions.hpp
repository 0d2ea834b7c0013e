#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "array/expression/call.hpp"

namespace weft::expression {

/// A function that expressions can call.
struct Function {
  std::string_view name;
  std::string_view signature;  ///< As `Call` reads it.
  std::function<Array(const Call&)> body;
};

/// Every function.
std::span<const Function> functions();

/// Whether `name` is a function of the command's contract or of NumPy's core that is yet to be
/// built, and so is not a misspelling.
bool is_planned(std::string_view name);

}  // namespace weft::expression
