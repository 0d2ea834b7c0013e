#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "array/expression/lexer.hpp"

namespace weft::expression {

/// How deeply brackets, signs and powers may nest. Flat chains have no limit.
constexpr int max_nesting = 200;

/// One step of a stack machine, which pops `count` values and pushes one. A list of steps, unlike
/// a tree, is run and destroyed without recursion however long a chain is.
struct Step {
  enum class Kind : std::uint8_t {
    atom,       ///< The token: a number, a name, a string or `...`.
    omitted,    ///< The None that stands for a part of a slice that is left out.
    unary,      ///< The token is the operator.
    binary,     ///< The token is the operator.
    tuple,      ///< Of its items.
    list,       ///< Of its items.
    slice,      ///< Of a start, a stop and a step.
    subscript,  ///< Of a value and its index, which may be a tuple.
    attribute,  ///< The token is the attribute's name.
    call,       ///< The token is the function's name.
    method,     ///< A call whose first argument stood before a dot.
    bind,       ///< Gives the token's name to a value.
    store,      ///< Of an array, its index and a value. The token is `=`, or such as `+=`.
  };

  Kind kind = Kind::atom;
  Token token;
  std::size_t count = 0;
  std::vector<std::string_view> keywords;  ///< The names of a call's last arguments.
};

/// The steps of each statement, in Python's grammar with `;` between them. They refer to the text
/// of `source`.
std::vector<std::vector<Step>> parse(const Source& source);

}  // namespace weft::expression
