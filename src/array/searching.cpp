// The reductions of weft/searching.hpp.

#include "weft/searching.hpp"

#include "array/graph/reduction.hpp"
#include "array/graph/view.hpp"

namespace weft {

using namespace arrays;

Array argmin(const Array& x, const ReduceOptions& options) {
  return reduce("argmin", Fold::argmin, x, options, std::nullopt);
}

Array argmax(const Array& x, const ReduceOptions& options) {
  return reduce("argmax", Fold::argmax, x, options, std::nullopt);
}

Array count_nonzero(const Array& x, const ReduceOptions& options) {
  view_of("count_nonzero", x);
  return reduce("count_nonzero", Fold::sum, astype(x, DType::boolean), options, 0);
}

}  // namespace weft
