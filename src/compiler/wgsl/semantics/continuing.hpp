#pragma once

#include "compiler/ir/builder.hpp"

namespace weft::wgsl {

/// WGSL's `continuing` sees the names of the loop's body, and the IR's cannot use its values.
/// This passes those that `loop` shares through variables, which it appends to the builder's block;
/// the loop must be appended after them.
void carry_into_continuing(ir::Builder& builder, ir::Node& loop);

}  // namespace weft::wgsl
