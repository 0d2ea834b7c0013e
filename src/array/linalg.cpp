#include "weft/linalg.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "array/product/product.hpp"
#include "array/semiring/source.hpp"
#include "weft/complex.hpp"
#include "weft/manipulation.hpp"
#include "weft/ops.hpp"

namespace weft {
namespace {

using namespace arrays;
using Kind = Semiring::Kind;

// A matrix of results this small would leave most of any tile idle.
constexpr std::int64_t most_reduced_results = 64;

Shape with_matrix(Shape batch, std::int64_t rows, std::int64_t columns) {
  batch.insert(batch.end(), {rows, columns});
  return batch;
}

// The sum over `axis` of the products of `a` and `b`, in their one type, as a fused reduction.
Array reduce_products(const Array& a, const Array& b, int axis, Kind kind = Kind::probability) {
  const DType type = a.dtype();
  if (type == DType::boolean) return any(a && b, {.axis = axis});
  const Array x = as_type(a, register_type(type));
  const Array y = as_type(b, register_type(type));
  switch (kind) {
    case Kind::tropical: return as_type(min(x + y, {.axis = axis}), type);
    case Kind::max_plus: return as_type(max(x + y, {.axis = axis}), type);
    case Kind::log: return as_type(logsumexp(x + y, {.axis = axis}), type);
    case Kind::negated_log: return as_type(-logsumexp(-(x + y), {.axis = axis}), type);
    default: return as_type(sum(x * y, {.axis = axis}), type);
  }
}

// A product with a vector reads each element once, as a reduction does at the speed of memory.
bool suits_reduction(const Array& a, const Array& b, const Shape& shape, Kind kind) {
  if (kind == Kind::custom || (kind != Kind::probability && !is_real(a.dtype())) ||
      shape.size() >= max_dimensions) {
    return false;
  }
  const bool shares_right = b.size() == b.shape().back() * a.shape().back();
  const std::int64_t rows = shares_right ? count_of(shape) / shape.back() : shape.end()[-2];
  return rows == 1 || shape.back() == 1 || rows * shape.back() <= most_reduced_results;
}

Array product_on_device(const Array& a, const Array& b, const Shape& shape, Arithmetic given) {
  const Shape batch(shape.begin(), shape.end() - 2);
  const std::int64_t depth = a.shape().back();
  const std::array inputs{broadcast_to(a, with_matrix(batch, shape.end()[-2], depth)),
                          broadcast_to(b, with_matrix(batch, depth, shape.back()))};
  const auto arithmetic = std::make_shared<const Arithmetic>(std::move(given));
  const auto plain = [arithmetic](const Device& device, std::span<const Placed> factors,
                                  const RawBuffer& output) {
    launch_product(device, Product(*arithmetic, factors), output);
  };
  const auto fused = [arithmetic](const Device& device, std::span<const Placed> factors,
                                  const RawBuffer& output, const Epilogue& epilogue) {
    return !is_complex(epilogue.dtype) &&
           launch_product(device, Product(*arithmetic, factors), output, &epilogue);
  };
  const double terms = static_cast<double>(count_of(shape)) * static_cast<double>(depth);
  return make_primitive("matmul", a.dtype(), shape, inputs, plain, 2 * terms, fused);
}

// `a` and `b` have one type and at least two axes, and `shape` is the result's.
Array multiply(const Array& a, const Array& b, const Shape& shape, const Semiring& semiring,
               bool tf32) {
  const DType type = a.dtype();
  const Kind kind = semiring.kind();
  const bool is_number = type != DType::boolean && !is_complex(type);
  std::string source = is_number ? semiring_source("matmul", semiring, wide_type(type)) : "";
  if (a.shape().back() == 0 || count_of(shape) == 0) {
    return full(shape, weight_in(semiring.zero(), type), type);
  }
  if (suits_reduction(a, b, shape, kind)) {
    return reduce_products(a[{ellipsis, new_axis}], b[{ellipsis, new_axis, Slice{}, Slice{}}], -2,
                           kind);
  }
  if (is_number) {
    return product_on_device(a, b, shape,
                             {type, kind, semiring.name(), std::move(source),
                              tf32 && type == DType::f32 && kind == Kind::probability});
  }
  const auto times = [&](const Array& x, const Array& y) {
    return multiply(x, y, shape, semiring, tf32);
  };
  if (type == DType::boolean) return times(as_type(a, DType::f32), as_type(b, DType::f32)) != 0;
  const Array a_real = real(a), a_imaginary = imag(a), b_real = real(b), b_imaginary = imag(b);
  return make_complex(times(a_real, b_real) - times(a_imaginary, b_imaginary),
                      times(a_real, b_imaginary) + times(a_imaginary, b_real));
}

DType product_type(const Array& a, const Array& b, const std::optional<Semiring>& semiring) {
  const DType type = promote_types(a.dtype(), b.dtype());
  if (!semiring || (is_complex(type) && semiring->kind() == Kind::probability)) return type;
  if (is_complex(type)) {
    fail(ErrorCode::invalid_argument, "matmul: semiring '{}' does not take type {}",
         semiring->name(), name_of(type));
  }
  return semiring_type("matmul", *semiring, type);
}

// `x` as a matrix, with `axes` along one side and its others, which join `kept`, along the other.
Array flattened(const Array& x, const std::vector<int>& axes, bool summed_first, Shape& kept) {
  std::vector<int> order = summed_first ? axes : std::vector<int>();
  std::int64_t others = 1, summed = 1;
  for (int axis = 0; axis < x.ndim(); ++axis) {
    const auto uses = std::ranges::count(axes, axis);
    if (uses > 1) {
      fail(ErrorCode::invalid_argument, "tensordot: axis {} of shape {} is given twice", axis,
           text_of(x.shape()));
    }
    (uses == 0 ? others : summed) *= x.shape()[axis];
    if (uses != 0) continue;
    order.push_back(axis);
    kept.push_back(x.shape()[axis]);
  }
  if (!summed_first) order.insert(order.end(), axes.begin(), axes.end());
  return reshape(transpose(x, order), summed_first ? Shape{summed, others} : Shape{others, summed});
}

Array contract(std::string_view operation, const Array& a, const Array& b, std::vector<int> a_axes,
               std::vector<int> b_axes) {
  const Shape& a_shape = view_of(operation, a).shape;
  const Shape& b_shape = view_of(operation, b).shape;
  for (std::size_t i = 0; i < a_axes.size(); ++i) {
    a_axes[i] = checked_axis(operation, a_axes[i], a_shape);
    b_axes[i] = checked_axis(operation, b_axes[i], b_shape);
    if (a_shape[a_axes[i]] == b_shape[b_axes[i]]) continue;
    fail(ErrorCode::invalid_argument, "{}: axis {} of shape {} does not match axis {} of shape {}",
         operation, a_axes[i], text_of(a_shape), b_axes[i], text_of(b_shape));
  }
  Shape shape;
  const Array left = flattened(a, a_axes, false, shape);
  const Array right = flattened(b, b_axes, true, shape);
  checked_count(operation, shape);
  return reshape(matmul(left, right), shape);
}

}  // namespace

Array matmul(const Array& a, const Array& b, const MatmulOptions& options) {
  const Shape& a_shape = view_of("matmul", a).shape;
  const Shape& b_shape = view_of("matmul", b).shape;
  const auto refuse = [&](std::string_view reason) {
    fail(ErrorCode::invalid_argument, "matmul: shapes {} and {} cannot be multiplied: {}",
         text_of(a_shape), text_of(b_shape), reason);
  };
  if (a_shape.empty() || b_shape.empty()) refuse("a scalar has no axis to sum over");
  const Array left = a.ndim() == 1 ? a[new_axis] : a;
  const Array right = b.ndim() == 1 ? b[{Slice{}, new_axis}] : b;
  if (a_shape.back() != right.shape().end()[-2]) {
    refuse(formatted("a row has {} elements, and a column has {}", a_shape.back(),
                     right.shape().end()[-2]));
  }
  Shape batch(left.shape().begin(), left.shape().end() - 2);
  if (!broadcast_with(batch, {right.shape().begin(), right.shape().end() - 2})) {
    refuse("the axes before the last two cannot be broadcast together");
  }
  const Shape shape = with_matrix(batch, left.shape().end()[-2], right.shape().back());
  checked_count("matmul", shape);
  const DType type = product_type(a, b, options.semiring);
  Array product = multiply(as_type(left, type), as_type(right, type), shape,
                           options.semiring.value_or(Semiring::probability()), options.tf32);
  if (a.ndim() > 1 && b.ndim() > 1) return product;
  if (a.ndim() > 1) batch.push_back(shape.end()[-2]);
  if (b.ndim() > 1) batch.push_back(shape.back());
  return reshape(product, batch);
}

Array matmul(const Array& a, const Array& b, const Semiring& semiring) {
  return matmul(a, b, MatmulOptions{.semiring = semiring});
}

Array tensordot(const Array& a, const Array& b, int axes) {
  const Shape& a_shape = view_of("tensordot", a).shape;
  const Shape& b_shape = view_of("tensordot", b).shape;
  if (axes < 0 || axes > std::min(a.ndim(), b.ndim())) {
    fail(ErrorCode::invalid_argument, "tensordot: shapes {} and {} cannot be summed over {} axes",
         text_of(a_shape), text_of(b_shape), axes);
  }
  std::vector<int> a_axes(axes), b_axes(axes);
  std::iota(a_axes.begin(), a_axes.end(), -axes);
  std::iota(b_axes.begin(), b_axes.end(), 0);
  return contract("tensordot", a, b, std::move(a_axes), std::move(b_axes));
}

Array tensordot(const Array& a, const Array& b, const std::vector<int>& a_axes,
                const std::vector<int>& b_axes) {
  if (a_axes.size() != b_axes.size()) {
    fail(ErrorCode::invalid_argument, "tensordot: the axes {} and {} differ in number",
         text_of(Shape(a_axes.begin(), a_axes.end())),
         text_of(Shape(b_axes.begin(), b_axes.end())));
  }
  return contract("tensordot", a, b, a_axes, b_axes);
}

Array vecdot(const Array& a, const Array& b, int axis) {
  const Array x = moveaxis(a, checked_axis("vecdot", axis, view_of("vecdot", a).shape), -1);
  const Array y = moveaxis(b, checked_axis("vecdot", axis, view_of("vecdot", b).shape), -1);
  Shape shape = x.shape();
  if (shape.back() != y.shape().back() || !broadcast_with(shape, y.shape())) {
    fail(ErrorCode::invalid_argument, "vecdot: shapes {} and {} do not match for axis {}",
         text_of(a.shape()), text_of(b.shape()), axis);
  }
  const DType type = promote_types(a.dtype(), b.dtype());
  return reduce_products(as_type(is_complex(x.dtype()) ? conj(x) : x, type), as_type(y, type), -1);
}

Array dot(const Array& a, const Array& b) {
  if (view_of("dot", a).shape.empty() || view_of("dot", b).shape.empty()) return a * b;
  return contract("dot", a, b, {-1}, {std::max(b.ndim() - 2, 0)});
}

Array outer(const Array& a, const Array& b) {
  const std::int64_t rows = count_of(view_of("outer", a).shape);
  return reshape(a, {rows, 1}) * reshape(b, {count_of(view_of("outer", b).shape)});
}

}  // namespace weft
