#include "compiler/emit/spirv/legalize.hpp"

#include "compiler/ir/term.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::spirv {

using namespace ir;

void keep_bit_counts_wide(Module& module) {
  bool has_narrow_integers = false;
  walk(module, [&](const Node& node) {
    has_narrow_integers |= is_integer(node.type->scalar) && bit_width(node.type->scalar) < 32;
  });
  if (!has_narrow_integers) return;
  passes::rewrite(module, [](Builder& builder, Node& node) -> Node* {
    if (node.op != Op::count_one_bits) return &node;
    const Term x(builder, node.operands[0]);
    return (x | x.integer(0x80000000)).apply(node.op) + (x >> x.integer(31)) - x.integer(1);
  });
}

}  // namespace weft::spirv
