#pragma once

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// Makes each `buffer` (ir/buffer_view.hpp) an array of unsigned cells, no wider than 32 bits or
/// than any scalar in a view of it, and each access through a view into accesses of those. One that
/// is outside its view gets an index that is out of bounds.
void expand_buffer_views(ir::Module& module);

}  // namespace weft::passes
