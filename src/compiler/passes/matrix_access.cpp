#include "compiler/passes/matrix_access.hpp"

#include <algorithm>

#include "compiler/passes/rewrite.hpp"

namespace weft::passes {

using namespace ir;

Term MatrixAccess::number(std::uint64_t value) const {
  return {builder_, builder_.u32(static_cast<std::uint32_t>(value))};
}

std::uint32_t MatrixAccess::components_per_scalar() const {
  return bit_width(array().element->scalar) / bit_width(matrix_.scalar);
}

Node* MatrixAccess::scalar_at(Term row, Term column) const {
  const std::uint32_t width = array().element->width();
  const std::uint32_t per_element = components_per_scalar() * width;
  const Term line = by_columns_ ? column : row;
  const Term within = by_columns_ ? row : column;
  const Term start = row.with(node_.operands[1]) + row.with(node_.operands[2]) * line;
  Node* element = builder_.element(
      node_.operands[0], start + (per_element == 1 ? within : within / number(per_element)));
  if (width == 1) return element;
  return builder_.element(element, within / number(components_per_scalar()) & number(width - 1));
}

Node* MatrixAccess::load(Term row, Term column) const {
  const Types& types = builder_.types();
  Node* value = builder_.load(scalar_at(row, column));
  if (value->type->scalar == matrix_.scalar) return value;
  if (const std::uint32_t packed = components_per_scalar(); packed > 1) {
    const std::uint32_t bits = bit_width(matrix_.scalar);
    const Term word =
        row.with(builder_.bitcast(value, types.scalar(integer_of(packed * bits, false))));
    const Term part = (by_columns_ ? row : column) & number(packed - 1);
    value = (word >> part * number(bits)).as(integer_of(bits, false));
  }
  return builder_.bitcast(value, types.scalar(matrix_.scalar));
}

void MatrixAccess::store(Term row, Term column, Node* value) const {
  Node* pointer = scalar_at(row, column);
  const Type* stored = pointer->type->element;
  builder_.store(pointer, stored == value->type ? value : builder_.bitcast(value, stored));
}

Term MatrixAccess::is_whole_and_aligned() const {
  const Term offset(builder_, node_.operands[1]);
  const Term stride(builder_, node_.operands[2]);
  const std::uint64_t size = array().stride;
  const Term misfit =
      (offset | stride) & number(std::max<std::uint64_t>(widest_access / size, 1) - 1);
  const Term length = element_count(builder_, node_.operands[0]);
  const std::uint64_t line_bytes = matrix_.line_length(by_columns_) * bit_width(matrix_.scalar) / 8;
  const Term last = offset.as(Scalar::u64) +
                    stride.as(Scalar::u64) * length.integer(matrix_.lines(by_columns_) - 1) +
                    number((line_bytes - 1) / size).as(Scalar::u64);
  // Past 2^32, the positions of single components wrap.
  return misfit.equals(number(0)) & (last < length.min(length.integer(std::int64_t{1} << 32)));
}

void repeat(Builder& builder, std::uint32_t count, const std::function<void(Term)>& body) {
  constexpr std::uint32_t most_unrolled = 64;
  build_loop(builder, builder.u32(0), count, 1, [&](Node* i) { body(Term(builder, i)); });
  if (count <= most_unrolled) builder.block->back()->literals = {1};
}

}  // namespace weft::passes
