#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "compiler/ir/type.hpp"
#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/token.hpp"

namespace weft::wgsl {

struct Literal {
  ir::Scalar scalar = ir::Scalar::boolean;
  std::uint64_t bits = 0;
};

/// The bytes of the number at the start of `text`, with any suffix; 0 if there is none.
std::size_t number_length(std::string_view text);

/// The value of a `Symbol::number`. Refuses one that is malformed or does not fit its type.
Literal parse_number(const Reporter& reporter, const Token& token);

}  // namespace weft::wgsl
