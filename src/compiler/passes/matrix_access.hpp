#pragma once

#include <functional>

#include "compiler/ir/term.hpp"
#include "compiler/ir/tiles.hpp"

namespace weft::passes {

/// Builds accesses to the memory that a subgroup matrix is loaded from or stored to.
class MatrixAccess {
 public:
  /// `node` is a `subgroup_matrix_load` or a `subgroup_matrix_store` of a `matrix`.
  MatrixAccess(ir::Builder& builder, const ir::Node& node, const ir::MatrixType& matrix)
      : builder_(builder), node_(node), matrix_(matrix), by_columns_(node.literals[0] != 0) {}

  /// One component, by an ordinary load, which the bounds checks will guard.
  ir::Node* load(ir::Term row, ir::Term column) const;
  /// The same for a store.
  void store(ir::Term row, ir::Term column, ir::Node* value) const;
  /// Whether every line is in bounds and starts at a multiple of 16 bytes within the array.
  ir::Term is_whole_and_aligned() const;

 private:
  ir::Term number(std::uint64_t value) const;
  const ir::Type& array() const { return *node_.operands[0]->type->element; }
  std::uint32_t components_per_scalar() const;
  ir::Node* scalar_at(ir::Term row, ir::Term column) const;

  ir::Builder& builder_;
  const ir::Node& node_;
  ir::MatrixType matrix_;
  bool by_columns_;
};

/// Builds a loop over the u32 below `count`, which asks to be unrolled if it is short.
void repeat(ir::Builder& builder, std::uint32_t count, const std::function<void(ir::Term)>& body);

}  // namespace weft::passes
