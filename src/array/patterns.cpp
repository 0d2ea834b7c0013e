// The functions of weft/creation.hpp.

#include <algorithm>
#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/creation.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

Array constant_like(std::string_view name, const Array& model, Number value,
                    std::optional<DType> dtype) {
  const View& view = view_of(name, model);
  return constant(name, view.shape, value, dtype.value_or(view.storage->dtype));
}

// For each element of a matrix, its column less its row.
Array diagonal_numbers(std::string_view name, std::int64_t rows, std::int64_t columns) {
  checked_count(name, {rows, columns});
  return positions_of({columns}, {0, {1}}) - positions_of({rows, 1}, {0, {1, 0}});
}

Array triangle(std::string_view name, const Array& x, Function keeps, std::int64_t k) {
  const Shape& shape = view_of(name, x).shape;
  if (shape.size() < 2) {
    fail(ErrorCode::invalid_argument, "{}: shape {} has fewer than two axes", name, text_of(shape));
  }
  const Operand numbers = diagonal_numbers(name, shape[shape.size() - 2], shape.back()), bound = k;
  return where(apply(keeps, {&numbers, &bound}), x, false);
}

}  // namespace

Array empty(const Shape& shape, DType dtype) { return constant("empty", shape, 0, dtype); }

Array empty_like(const Array& model, std::optional<DType> dtype) {
  return constant_like("empty_like", model, 0, dtype);
}

Array zeros_like(const Array& model, std::optional<DType> dtype) {
  return constant_like("zeros_like", model, 0, dtype);
}

Array ones_like(const Array& model, std::optional<DType> dtype) {
  return constant_like("ones_like", model, 1, dtype);
}

Array full_like(const Array& model, Number value, std::optional<DType> dtype) {
  return constant_like("full_like", model, value, dtype);
}

Array eye(std::int64_t rows, const EyeOptions& options) {
  const Array numbers = diagonal_numbers("eye", rows, options.columns.value_or(rows));
  return astype(numbers == options.k, options.dtype);
}

Array linspace(double start, double stop, std::int64_t count, const LinspaceOptions& options) {
  if (count < 0) fail(ErrorCode::invalid_argument, "linspace: the count {} is negative", count);
  checked_count("linspace", {count});
  const std::int64_t steps = std::max<std::int64_t>(count - (options.endpoint ? 1 : 0), 1);
  const Array numbers = positions_of({count}, {0, {1}});
  const Array spaced = rounded(numbers * ((stop - start) / static_cast<double>(steps))) + start;
  const Array values = where(numbers == steps, stop, spaced);
  return astype(is_integer(options.dtype) ? floor(values) : values, options.dtype);
}

std::vector<Array> meshgrid(const std::vector<Array>& vectors, GridOrder order) {
  const bool swapped = order == GridOrder::xy && vectors.size() > 1;
  Shape shape;
  for (const Array& vector : vectors) shape.push_back(count_of(view_of("meshgrid", vector).shape));
  if (swapped) std::swap(shape[0], shape[1]);
  checked_count("meshgrid", shape);
  std::vector<Array> grids;
  for (std::size_t number = 0; number < vectors.size(); ++number) {
    Shape line(shape.size(), 1);
    line[swapped && number < 2 ? 1 - number : number] = vectors[number].size();
    grids.push_back(copy(broadcast_to(reshape(vectors[number], line), shape)));
  }
  return grids;
}

Array tril(const Array& x, std::int64_t k) { return triangle("tril", x, Function::less_equal, k); }

Array triu(const Array& x, std::int64_t k) {
  return triangle("triu", x, Function::greater_equal, k);
}

}  // namespace weft
