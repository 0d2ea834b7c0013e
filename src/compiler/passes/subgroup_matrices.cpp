#include "compiler/passes/subgroup_matrices.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include "base/format.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::passes {
namespace {

using namespace ir;
using Holding = TileTarget::Holding;

// What a module does with subgroup matrices.
struct Survey {
  explicit Survey(const Module& module) {
    for (const Function* function : module.functions) {
      for (const Node* parameter : function->parameters) note(parameter->type);
    }
    walk(module, [&](const Node& node) {
      note(node.type);
      for (const Node* operand : node.operands) note(operand->type);
      if (is_subgroup_matrix_op(node.op)) operations.push_back(&node);
      orders_memory |= family_of(node.op) == Family::atomic || node.op == Op::storage_barrier ||
                       node.op == Op::texture_barrier;
    });
  }

  void note(const Type* type) {
    if (type->is_scalar() || !seen.insert(type).second) return;
    if (type->is(Type::Kind::subgroup_matrix)) matrices.emplace_back(*type);
    if (type->element != nullptr) note(type->element);
    for (const Member& member : type->members) note(member.type);
  }

  std::set<const Type*> seen;
  std::vector<MatrixType> matrices;
  std::vector<const Node*> operations;
  bool orders_memory = false;
};

bool fits(const MatrixShape& shape, const MatrixType& matrix) {
  const DType component = matrix.use == MatrixUse::result ? shape.result : shape.operand;
  return static_cast<DType>(matrix.scalar) == component &&
         matrix.rows == (matrix.use == MatrixUse::right ? shape.depth : shape.rows) &&
         matrix.columns == (matrix.use == MatrixUse::left ? shape.depth : shape.columns);
}

// A type has one layout in a module, so the units take all of it or none.
bool units_take(const Survey& survey, const TileTarget& target) {
  const auto any_shape = [&](const auto& test) {
    return std::ranges::any_of(target.units.shapes, test);
  };
  const bool opaque = target.holding == Holding::opaque;
  for (const MatrixType& matrix : survey.matrices) {
    if (!any_shape([&](const MatrixShape& shape) { return fits(shape, matrix); })) return false;
  }
  for (const Node* node : survey.operations) {
    if (opaque && node->op == Op::subgroup_matrix_scalar && node->type->scalar == Scalar::bf16) {
      return false;
    }
    const auto fits_all = [&](const MatrixShape& shape) {
      return std::ranges::all_of(
          node->operands, [&](const Node* in) { return fits(shape, MatrixType(*in->type)); });
    };
    if (node->op == Op::subgroup_matrix_accumulate && !any_shape(fits_all)) return false;
  }
  // Opaque matrices bring Vulkan's memory model, for which only workgroup barriers are written.
  return !(opaque && survey.orders_memory);
}

}  // namespace

void expand_subgroup_matrices(Module& module, const TileTarget& target,
                              std::span<const std::string> unchecked) {
  const Survey survey(module);
  if (survey.matrices.empty()) return;
  if (module.workgroup_size[0] % target.lanes != 0) {
    fail_at(
        module.source, module.entry().location,
        formatted("with subgroup matrices, the workgroup's width must be a multiple of {}, not {}",
                  target.lanes, module.workgroup_size[0]),
        ErrorCode::invalid_argument);
  }
  const bool has_units = units_take(survey, target);
  const bool opaque = target.holding == Holding::opaque;
  if (has_units && opaque && stage_matrices(module, target, unchecked)) return;
  spread_matrices(module, target.lanes, has_units && !opaque, unchecked);
}

}  // namespace weft::passes
