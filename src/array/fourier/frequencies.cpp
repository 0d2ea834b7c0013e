// The frequencies of a transform's elements, and their order.

#include <numeric>
#include <string_view>
#include <vector>

#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/fft.hpp"

namespace weft {

using namespace arrays;

namespace {

Array frequencies(std::string_view operation, std::int64_t n, double d, DType dtype, bool halved) {
  if (n < 1 || d == 0) {
    fail(ErrorCode::invalid_argument,
         "{}: n must be at least 1 and d must not be 0, but they are {} and {}", operation, n, d);
  }
  if (!is_real(dtype)) {
    fail(ErrorCode::invalid_argument, "{}: the type must be a real float, but is {}", operation,
         name_of(dtype));
  }
  const Array positions = arange(halved ? n / 2 + 1 : n);
  const Array cycles = halved ? positions : where(positions < n - n / 2, positions, positions - n);
  return astype(cycles * (1 / (static_cast<double>(n) * d)), dtype);
}

// Moves the elements along one axis by `shift`, from 0 up to the length, and round the end.
Array rolled(const Array& x, int axis, std::int64_t shift) {
  Array result = zeros(x.shape(), x.dtype());
  const auto part = [&](const Array& whole, Slice slice) {
    std::vector<Index> indices(axis, Slice{});
    indices.emplace_back(slice);
    return whole.subscript(indices);
  };
  const std::int64_t rest = x.shape()[axis] - shift;
  part(result, {shift}).assign(part(x, {0, rest}));
  part(result, {0, shift}).assign(part(x, {rest}));
  return result;
}

Array shifted(std::string_view operation, const Array& x, const Axes& axes, bool back) {
  const Shape& shape = view_of(operation, x).shape;
  std::vector<int> all(shape.size());
  std::iota(all.begin(), all.end(), 0);
  Array result = copy(x);
  for (const int given : axes.list.value_or(all)) {
    const int axis = checked_axis(operation, given, shape);
    result = rolled(result, axis, back ? shape[axis] - shape[axis] / 2 : shape[axis] / 2);
  }
  return result;
}

}  // namespace

Array fftfreq(std::int64_t n, double d, DType dtype) {
  return frequencies("fftfreq", n, d, dtype, false);
}

Array rfftfreq(std::int64_t n, double d, DType dtype) {
  return frequencies("rfftfreq", n, d, dtype, true);
}

Array fftshift(const Array& x, const Axes& axes) { return shifted("fftshift", x, axes, false); }

Array ifftshift(const Array& x, const Axes& axes) { return shifted("ifftshift", x, axes, true); }

}  // namespace weft
