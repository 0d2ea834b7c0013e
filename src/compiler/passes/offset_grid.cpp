#include "compiler/ir/term.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {

using namespace ir;

void offset_grid(Module& module) {
  Types& types = module.types;
  const Type* triple = types.vector(Scalar::u32, 3);
  const Type* six = types.array(types.scalar(Scalar::u32), 6);
  Node* grid = module.add_global("grid", Space::immediate, six, Access::read);

  rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    if (node.op != Op::builtin_value) return &node;
    const auto read = [&](std::uint64_t first) {
      const auto word = [&](std::uint64_t i) {
        return builder.load(builder.part(grid, first + i));
      };
      return Term(builder, builder.construct(triple, {word(0), word(1), word(2)}));
    };
    const auto given = [&](BuiltinValue which) {
      return Term(builder, builder.builtin_value(which, triple));
    };
    const Scalar scalar = node.type->scalar;
    switch (static_cast<BuiltinValue>(node.literals[0])) {
      case BuiltinValue::num_workgroups: return read(3);
      case BuiltinValue::workgroup_id: return given(BuiltinValue::workgroup_id) + read(0);
      case BuiltinValue::global_invocation_id: {
        const auto& [x, y, z] = module.workgroup_size;
        const Term group = (given(BuiltinValue::workgroup_id) + read(0)).as(scalar);
        return group * group.with(builder.constant(node.type, {x, y, z})) +
               given(BuiltinValue::local_invocation_id).as(scalar);
      }
      default: return &node;
    }
  });
}

}  // namespace weft::passes
