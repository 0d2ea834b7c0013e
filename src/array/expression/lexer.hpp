#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "array/expression/scalar.hpp"
#include "base/source.hpp"

namespace weft::expression {

/// A word of an expression. Its text is a view of the source.
struct Token {
  enum class Kind : std::uint8_t { number, name, string, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;  ///< Of a string, with its quotes.
  Location where;
  Scalar number;
  bool imaginary = false;  ///< Whether the number ends in j.
};

/// The words of `source`, the last of which is an `end`.
std::vector<Token> tokenize(const Source& source);

}  // namespace weft::expression
