// Selection by masks and by counts, where a running total says where each element goes.

#include "array/evaluation/write.hpp"
#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/indexing/selection.hpp"
#include "weft/manipulation.hpp"
#include "weft/scan.hpp"
#include "weft/searching.hpp"
#include "weft/sort.hpp"

namespace weft {

using namespace arrays;

namespace {

Array compact(std::string_view name, const Array& mask, const Array& values) {
  if (mask.size() == 0) return zeros({0}, values.dtype());
  // Evaluated, so that the count and the copy cannot round their way to different masks.
  const Array kept = as_type(mask, DType::boolean).eval();
  const Array ranks =
      cumsum(reshape(kept, {-1}), {.dtype = mask.size() <= UINT32_MAX ? DType::u32 : DType::i64})
          .eval();
  Array result = zeros({ranks[-1].item<std::int64_t>()}, values.dtype());
  const Array positions = astype(reshape(ranks, mask.shape()), DType::i64) - 1;
  scatter_into(name, Function::scatter_store, result, where(kept, positions, -1), values);
  return result;
}

Array nonzero_positions(std::string_view name, const Array& x) {
  const Shape& shape = view_of(name, x).shape;
  return compact(name, x, positions_of(shape, {0, dense_strides(shape)}));
}

}  // namespace

Array extract(const Array& mask, const Array& x) {
  if (view_of("extract", mask).shape != view_of("extract", x).shape) {
    fail(ErrorCode::invalid_argument, "extract: a mask of shape {} does not match shape {}",
         text_of(mask.shape()), text_of(x.shape()));
  }
  return compact("extract", mask, x);
}

Array flatnonzero(const Array& x) { return nonzero_positions("flatnonzero", x); }

std::vector<Array> nonzero(const Array& x) {
  const Shape& shape = view_of("nonzero", x).shape;
  if (shape.empty()) fail(ErrorCode::invalid_argument, "nonzero: shape () has no axes");
  Array rest = nonzero_positions("nonzero", x);
  std::vector<Array> indices(shape.size());
  for (std::size_t axis = shape.size() - 1; axis > 0; --axis) {
    indices[axis] = rest % shape[axis];
    rest = floor_divide(rest, shape[axis]);
  }
  indices[0] = rest;
  return indices;
}

Array repeat(const Array& x, const Array& counts, std::optional<int> axis) {
  const Shape& shape = view_of("repeat", x).shape;
  if (!axis) return repeat(reshape(x, {-1}), counts, 0);
  const std::size_t along = checked_axis("repeat", *axis, shape);
  if (!broadcasts_to(view_of("repeat", counts).shape, {shape[along]})) {
    fail(ErrorCode::invalid_argument, "repeat: counts of shape {} do not match axis {} of shape {}",
         text_of(counts.shape()), *axis, text_of(shape));
  }
  if (shape[along] == 0) return copy(x);
  if (!is_integer(counts.dtype()) && counts.dtype() != DType::boolean) {
    fail(ErrorCode::invalid_argument, "repeat: counts must be integers, not {}",
         name_of(counts.dtype()));
  }
  const Array each = broadcast_to(astype(counts, DType::i64).eval(), {shape[along]});
  const Array ends = cumsum(each).eval();
  if (const auto least = min(each).item<std::int64_t>(); least < 0) {
    fail(ErrorCode::invalid_argument, "repeat: the count {} is negative", least);
  }
  if (min(ends).item<std::int64_t>() < 0) {
    fail(ErrorCode::limit_exceeded, "repeat: the total of the counts exceeds the limit of 63 bits");
  }
  const Array sources = searchsorted(ends, arange(ends[-1].item<std::int64_t>()), Side::right);
  return read("repeat", {x, {{along, sources}}, along});
}

}  // namespace weft
