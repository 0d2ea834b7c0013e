#pragma once

#include <vector>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/token.hpp"

namespace weft::wgsl {

/// The tokens of the reporter's source, with the brackets of template lists told from
/// comparisons. The last token is `Symbol::end`.
std::vector<Token> tokenize(const Reporter& reporter);

}  // namespace weft::wgsl
