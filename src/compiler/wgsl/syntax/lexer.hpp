#pragma once

#include <string_view>
#include <vector>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/token.hpp"

namespace weft::wgsl {

/// The tokens of `text`, which begins at `start`, with the brackets of template lists told from
/// comparisons. The last token is `Symbol::end`.
std::vector<Token> tokenize(const Reporter& reporter, std::string_view text, Location start);

}  // namespace weft::wgsl
