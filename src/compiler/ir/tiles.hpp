#pragma once

#include <cstdint>

#include "compiler/ir/module.hpp"

// Matrix units and asynchronous copies. Offsets and strides are u32, in elements of the array.
//
//   subgroup_matrix_load        (pointer to an array, offset, stride) -> matrix
//   subgroup_matrix_store       (pointer to an array, offset, stride, matrix)
//                               For both, literals[0] is whether columns are contiguous.
//   subgroup_matrix_fill        (component) -> matrix
//   subgroup_matrix_accumulate  (left, right, result) -> result
//   subgroup_matrix_scalar      (matrix, component) -> matrix; literals[0] is the `Op`
//   workgroup_matrix_accumulate (pointer to a workgroup array, left offset, right offset, sums)
//                               -> sums; literals: whether each tile's columns are contiguous
//   workgroup_matrix_wait       (sums) -> sums; literals[0] products may stay unfinished
//   copy_commit                 closes a batch of asynchronous copies
//   copy_wait                   literals[0] batches may stay unfinished
//
// An asynchronous copy is a `store_run` of a `load_run`, each with one literal, so whatever ignores
// the literals copies at once. docs/matrices.md has the layout of a workgroup's tiles and sums.

namespace weft::ir {

/// The elements in a line of a workgroup tile, which is also the depth of a product.
constexpr std::uint32_t tile_line = 64;
/// The invocations that share `tile_line` rows of a workgroup's product.
constexpr std::uint32_t tile_invocations = 128;

/// Whether `op` is one of the above.
constexpr bool is_tile_op(Op op) { return op >= Op::subgroup_matrix_load && op <= Op::copy_wait; }
/// Whether `op` is one of the first five.
constexpr bool is_subgroup_matrix_op(Op op) {
  return op >= Op::subgroup_matrix_load && op <= Op::subgroup_matrix_scalar;
}
/// Whether `node` loads or stores a subgroup matrix.
inline bool is_matrix_access(const Node& node) {
  return node.op == Op::subgroup_matrix_load || node.op == Op::subgroup_matrix_store;
}
/// Whether `node` is either half of an asynchronous copy.
inline bool is_async_copy(const Node& node) {
  return run_type_of(node) != nullptr && !node.literals.empty();
}
/// Whether the loop `node` asks to be unrolled, which its one literal does.
inline bool is_unrolled(const Node& node) { return node.op == Op::loop && !node.literals.empty(); }

/// What a subgroup matrix's type says.
struct MatrixType {
  explicit MatrixType(const Type& type)
      : use(static_cast<MatrixUse>(type.count)),
        scalar(type.scalar),
        rows(static_cast<std::uint32_t>(type.element->count)),
        columns(static_cast<std::uint32_t>(type.element->element->count)) {}

  MatrixUse use;
  Scalar scalar;
  std::uint32_t rows;
  std::uint32_t columns;

  /// The contiguous runs in memory.
  std::uint32_t lines(bool by_columns) const { return by_columns ? columns : rows; }
  /// The components in each.
  std::uint32_t line_length(bool by_columns) const { return by_columns ? rows : columns; }
};

/// The matrix type that a `subgroup_matrix_load` or `subgroup_matrix_store` moves.
inline const Type* moved_matrix(const Node& node) {
  return node.op == Op::subgroup_matrix_load ? node.type : node.operands[3]->type;
}

}  // namespace weft::ir
