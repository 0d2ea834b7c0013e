// The frequencies of a transform's elements, and their order.

#include <numeric>
#include <string_view>
#include <vector>

#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/fft.hpp"
#include "weft/manipulation.hpp"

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

Array shifted(std::string_view operation, const Array& x, const Axes& axes, bool back) {
  const Shape& shape = view_of(operation, x).shape;
  std::vector<int> all(shape.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<int> chosen = axes.list.value_or(all);
  std::vector<std::int64_t> shifts;
  shifts.reserve(chosen.size());
  for (const int axis : chosen) {
    shifts.push_back(shape[checked_axis(operation, axis, shape)] / (back ? -2 : 2));
  }
  return chosen.empty() ? copy(x) : roll(x, shifts, chosen);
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
