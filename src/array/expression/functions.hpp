#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "array/expression/call.hpp"

namespace weft::expression {

/// What a function gives.
struct Result {
  Result(Array array) : value{std::move(array)} {}
  /// A tuple.
  Result(const std::vector<Array>& arrays);
  Result(Value any) : value(std::move(any)) {}

  Value value;
};

/// A function that expressions can call.
struct Function {
  std::string_view name;
  std::string_view signature;  ///< As `Call` reads it; "*xs, *, ..." gathers the positional ones.
  std::function<Result(const Call&)> body;
};

/// Every function. Each family lists its own in a file of this folder, and functions.cpp gathers
/// them. The operator `@` calls the one named "matmul".
std::span<const Function> functions();

}  // namespace weft::expression
