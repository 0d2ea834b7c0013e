#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "compiler/passes/matrix_access.hpp"
#include "compiler/passes/rewrite.hpp"
#include "compiler/passes/subgroup_matrices.hpp"

namespace weft::passes {
namespace {

using namespace ir;
using Names = std::span<const std::string>;

// Each subgroup has a slot in workgroup memory for each type of component.
class Staging {
 public:
  Staging(Module& module, const TileTarget& target, Names unchecked)
      : module_(module), target_(target), unchecked_(unchecked) {}

  // False, with nothing changed, if there is no room.
  bool reserve() {
    walk(module_, [&](const Node& node) {
      if (!is_matrix_access(node) || is_trusted_variable(*node.operands[0], unchecked_)) return;
      const MatrixType matrix(*moved_matrix(node));
      Slots& slots = slots_[matrix.scalar];
      slots.size = std::max(slots.size, matrix.rows * matrix.columns);
    });
    std::vector<Global> added;
    std::uint64_t bytes = workgroup_bytes(module_);
    for (auto& [scalar, slots] : slots_) {
      const Type* array = module_.types.array(module_.types.scalar(scalar),
                                              module_.invocations() / target_.lanes * slots.size);
      slots.array = module_.new_node(Op::global, module_.types.pointer(Space::workgroup, array));
      slots.array->name = "staged_matrices";
      added.push_back({slots.array});
      bytes += workgroup_bytes(*array);
    }
    if (bytes > target_.workgroup_bytes) return false;
    module_.globals.insert(module_.globals.begin(), added.begin(), added.end());
    return true;
  }

  Node* operator()(Builder& builder, Node& node) const {
    if (!is_matrix_access(node) || is_trusted_variable(*node.operands[0], unchecked_)) return &node;
    if (node.operands[0]->op != Op::global) return staged(builder, node);
    const bool loads = node.op == Op::subgroup_matrix_load;
    const MatrixAccess access(builder, node, MatrixType(*moved_matrix(node)));
    Node* result = loads ? builder.variable(node.type) : nullptr;
    Node* test = builder.statement(Op::if_, {access.is_whole_and_aligned()});
    builder.inside(test->blocks[0], [&] {
      Node* direct = builder.append(node.op, node.type, node.operands);
      direct->literals = node.literals;
      if (loads) builder.store(result, direct);
    });
    builder.inside(test->blocks[1], [&] {
      Node* matrix = staged(builder, node);
      if (loads) builder.store(result, matrix);
    });
    return loads ? builder.load(result) : nullptr;
  }

 private:
  struct Slots {
    std::uint32_t size = 0;
    Node* array = nullptr;
  };

  Node* staged(Builder& builder, const Node& node) const {
    const bool loads = node.op == Op::subgroup_matrix_load;
    const MatrixType matrix(*moved_matrix(node));
    const MatrixAccess access(builder, node, matrix);
    const Slots& slots = slots_.at(matrix.scalar);
    const Term lane = scalar_builtin(builder, BuiltinValue::subgroup_invocation_id);
    const Term slot = scalar_builtin(builder, BuiltinValue::subgroup_id) * lane.integer(slots.size);
    const Term columns = lane.integer(matrix.columns);
    const auto copy = [&](Node* index) {
      const Term i = lane.with(index);
      Node* place = builder.element(slots.array, slot + i);
      if (loads) builder.store(place, access.load(i / columns, i.apply(Op::remainder, columns)));
      if (!loads) access.store(i / columns, i.apply(Op::remainder, columns), builder.load(place));
    };
    std::vector<Node*> operands{slots.array, slot, columns};
    if (!loads) operands.push_back(node.operands[3]);
    if (loads) build_loop(builder, lane, matrix.rows * matrix.columns, target_.lanes, copy);
    Node* moved = builder.append(node.op, node.type, std::move(operands));
    moved->literals = {0, 1};
    if (!loads) build_loop(builder, lane, matrix.rows * matrix.columns, target_.lanes, copy);
    return loads ? moved : nullptr;
  }

  Module& module_;
  const TileTarget& target_;
  Names unchecked_;
  std::map<Scalar, Slots> slots_;
};

}  // namespace

bool stage_matrices(Module& module, const TileTarget& target, Names unchecked) {
  Staging staging(module, target, unchecked);
  if (!staging.reserve()) return false;
  rewrite(module, std::ref(staging));
  return true;
}

}  // namespace weft::passes
