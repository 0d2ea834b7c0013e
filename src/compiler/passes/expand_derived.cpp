#include "compiler/ir/expand.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// The second barrier keeps a later write from overtaking a slow invocation's read.
Node* load_between_barriers(Builder& builder, Node* pointer) {
  builder.statement(Op::workgroup_barrier);
  Node* value = pointer->type->element->is(Type::Kind::atomic)
                    ? builder.op(Op::atomic_load, {pointer})
                    : builder.load(pointer);
  builder.statement(Op::workgroup_barrier);
  return value;
}

}  // namespace

void expand_derived(Module& module) {
  rewrite(module, [](Builder& builder, Node& node) {
    if (node.op == Op::workgroup_uniform_load)
      return load_between_barriers(builder, node.operands[0]);
    if (family_of(node.op) != Family::derived) return &node;
    return expand(builder, node.op, node.type, node.operands);
  });
}

}  // namespace weft::passes
