#pragma once

#include "compiler/ir/term.hpp"

namespace weft::passes {

/// An index and the length that it must be under, in one unsigned type. A negative index is then
/// at least 2^31, which is why 32 bits serve only arrays that are shorter than that.
struct Bound {
  ir::Term index;
  ir::Term length;
};

/// The bound of `node`, whose operands are an array or a pointer to one, and an index.
/// `long_arrays` is as in `check_bounds`.
inline Bound bound_of(ir::Builder& builder, const ir::Node& node, bool long_arrays) {
  ir::Node* base = node.operands[0];
  const ir::Type& type = base->type->is_pointer() ? *base->type->element : *base->type;
  const bool is_long = type.is_runtime_array() ? long_arrays : type.count >> 31 != 0;
  const bool is_wide = is_long || bit_width(node.operands[1]->type->scalar) == 64;
  const ir::Type* word = builder.types().scalar(is_wide ? ir::Scalar::u64 : ir::Scalar::u32);
  ir::Node* length = type.is_runtime_array() ? builder.append(ir::Op::array_length, word, {base})
                                             : builder.constant(word, {type.count});
  return {ir::Term(builder, node.operands[1]).as(word->scalar), ir::Term(builder, length)};
}

}  // namespace weft::passes
