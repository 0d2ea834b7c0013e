#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

// Compares Weft's declaration of a driver's function with the maker's, whose types have other
// names.

namespace weft::test {

/// How a parameter is passed: its size, and for a pointer the size of a scalar that it points at.
template <class T>
constexpr std::size_t passing() {
  using Target = std::remove_pointer_t<T>;
  if constexpr (std::is_pointer_v<T> && std::is_scalar_v<Target>) return 100 + sizeof(Target);
  return std::is_pointer_v<T> ? 100 : sizeof(T);
}

/// `passing` for the result and for each parameter.
template <class Result, class... Parameters>
std::vector<std::size_t> shape(Result (* /*function*/)(Parameters...)) {
  return {passing<Result>(), passing<Parameters>()...};
}

}  // namespace weft::test
