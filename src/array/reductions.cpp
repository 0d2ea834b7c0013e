// The reductions of weft/ops.hpp.

#include <limits>

#include "array/graph/reduction.hpp"
#include "array/graph/view.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

Array truth(std::string_view name, const Array& x) {
  return view_of(name, x).storage->dtype == DType::boolean ? x : astype(x, DType::boolean);
}

}  // namespace

Array sum(const Array& x, const ReduceOptions& options) {
  return reduce("sum", Fold::sum, x, options, 0);
}

Array prod(const Array& x, const ReduceOptions& options) {
  return reduce("prod", Fold::prod, x, options, 1);
}

Array mean(const Array& x, const ReduceOptions& options) {
  return reduce("mean", Fold::mean, x, options, std::numeric_limits<double>::quiet_NaN());
}

Array min(const Array& x, const ReduceOptions& options) {
  return reduce("min", Fold::min, x, options, std::nullopt);
}

Array max(const Array& x, const ReduceOptions& options) {
  return reduce("max", Fold::max, x, options, std::nullopt);
}

Array logsumexp(const Array& x, const ReduceOptions& options) {
  return reduce("logsumexp", Fold::logsumexp, x, options, -std::numeric_limits<double>::infinity());
}

Array any(const Array& x, const ReduceOptions& options) {
  return reduce("any", Fold::max, truth("any", x), options, false);
}

Array all(const Array& x, const ReduceOptions& options) {
  return reduce("all", Fold::min, truth("all", x), options, true);
}

}  // namespace weft
