#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "array/expression/value.hpp"

namespace weft::expression {

/// The arguments of one call, matched to a function's parameters and found by their position.
class Call {
 public:
  /// `signature` is as in Python without the defaults, such as "a, axis=, *, keepdims=": a `=`
  /// marks what may be left out, and what follows `*` needs its keyword. `keywords` name the last
  /// of `arguments`, which must outlive the call.
  Call(std::string_view function, std::string_view signature, std::span<const Value> arguments,
       std::span<const std::string_view> keywords);

  /// Whether the argument is there and is not None.
  bool given(std::size_t position) const;
  /// Whether the argument is there, even as None.
  bool present(std::size_t position) const { return parameters_[position].value != nullptr; }
  /// The argument, through one of the `to_` conversions.
  template <class Conversion>
  auto get(std::size_t position, Conversion convert) const {
    return convert(*parameters_[position].value, role_of(position));
  }
  /// The same if it is given, else `otherwise`.
  template <class Conversion, class T>
  T get_or(std::size_t position, Conversion convert, T otherwise) const {
    return given(position) ? T(get(position, convert)) : std::move(otherwise);
  }
  /// The same if it is given, else nothing.
  template <class Conversion>
  auto find(std::size_t position, Conversion convert) const {
    return get_or(position, convert, std::optional<decltype(get(position, convert))>());
  }

 private:
  struct Parameter {
    std::string_view name;
    bool required = true;
    const Value* value = nullptr;
  };

  std::string role_of(std::size_t position) const;
  Parameter& parameter_named(std::string_view keyword);

  std::string_view function_;
  std::vector<Parameter> parameters_;
};

}  // namespace weft::expression
