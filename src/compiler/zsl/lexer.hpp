#pragma once

#include <vector>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/literal.hpp"
#include "compiler/wgsl/syntax/token.hpp"

namespace weft::zsl {

/// The tokens of the reporter's source; the last is `Symbol::end`. ZSL reserves no word, so each is
/// an identifier, and `..` is a `Symbol::period` with that text.
std::vector<wgsl::Token> tokenize(const wgsl::Reporter& reporter);

/// The value of a `Symbol::number`: a u32 or an f32, or an i32 by its suffix.
wgsl::Literal parse_number(const wgsl::Reporter& reporter, const wgsl::Token& token);

}  // namespace weft::zsl
