#include <vector>

#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {

using namespace ir;

void fuse_products(Module& module) {
  std::vector<std::uint32_t> uses(module.node_count());
  walk(module, [&](const Node& node) {
    for (const Node* operand : node.operands) ++uses[operand->id];
  });
  const auto is_product = [&](const Node* node) {
    return node->op == Op::multiply && uses[node->id] == 1;
  };
  rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    const bool subtracts = node.op == Op::subtract;
    if ((node.op != Op::add && !subtracts) || !is_float(node.type->scalar)) return &node;
    const auto negated_if = [&](bool condition, Node* value) {
      return condition ? builder.op(Op::negate, {value}) : value;
    };
    for (const std::size_t side : {1U, 0U}) {
      const Node* product = node.operands[side];
      if (!is_product(product)) continue;
      return builder.append(
          Op::fma, node.type,
          {negated_if(subtracts && side == 1, product->operands[0]), product->operands[1],
           negated_if(subtracts && side == 0, node.operands[1 - side])});
    }
    return &node;
  });
  remove_dead_code(module);
}

}  // namespace weft::passes
