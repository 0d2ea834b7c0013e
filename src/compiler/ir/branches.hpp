#pragma once

#include <cstddef>

#include "compiler/ir/module.hpp"

namespace weft::ir {

/// Whether `node` is an `if_` that does nothing but break, in its block number `side`.
inline bool only_breaks(const Node& node, std::size_t side) {
  return node.op == Op::if_ && node.blocks[side].size() == 1 &&
         node.blocks[side][0]->op == Op::break_ && node.blocks[1 - side].empty();
}

}  // namespace weft::ir
