// The scans of weft/scan.hpp and weft/semiring_ops.hpp.

#include "weft/scan.hpp"

#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/reduction.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "array/scan/launch.hpp"
#include "array/semiring/source.hpp"
#include "weft/semiring_ops.hpp"

namespace weft {

using namespace arrays;

namespace {

// Kernels widen their input as they read it. Any other conversion goes first.
Array terms_of(std::string_view name, const Array& x, std::optional<DType> dtype) {
  const DType own = view_of(name, x).storage->dtype;
  if (!dtype || own == *dtype) return x;
  return !is_complex(*dtype) && promote_types(own, *dtype) == *dtype ? x : astype(x, *dtype);
}

// `type` is the monoid's, or a complex one whose parts have that.
Array scan(std::string_view name, const Array& x, const Monoid& monoid, DType type,
           const ScanOptions& options, bool flattens) {
  if (!options.axis && !flattens && x.ndim() > 1) {
    fail(ErrorCode::invalid_argument, "{}: shape {} has several axes, so one must be given", name,
         text_of(x.shape()));
  }
  Shape shape = options.axis && x.ndim() > 0 ? x.shape() : Shape{x.size()};
  const int axis = checked_axis(name, options.axis.value_or(0), shape);
  const AxisSplit split = split_at(shape, axis);
  const bool initial = options.include_initial;
  shape[axis] += initial ? 1 : 0;
  if (x.size() == 0) return constant(name, shape, monoid.of_nothing(), type);

  const bool by_parts = type != monoid.result();
  Launcher launch = [=, monoid = initial ? monoid : monoid.keeping_signs()](
                        const Device& device, std::span<const Placed> inputs,
                        const RawBuffer& output) {
    if (!by_parts) return launch_scan(device, monoid, inputs[0], split, initial, output);
    launch_scan(device, monoid, complex_parts(inputs[0]),
                {split.outer, split.length, 2 * split.inner}, initial, output);
  };
  return make_fusing_primitive(name, type, std::move(shape), {&x, 1}, std::move(launch));
}

Array cumulative(std::string_view name, Fold fold, const Array& x, const ScanOptions& options,
                 bool flattens = false) {
  const Array terms = terms_of(name, x, options.dtype);
  const DType type = options.dtype.value_or(folded_type(fold, x.dtype()));
  const Monoid monoid = Monoid::of(name, fold, fold == Fold::sum ? part_type(type) : type);
  return scan(name, terms, monoid, type, options, flattens);
}

}  // namespace

Array cumulative_sum(const Array& x, const ScanOptions& options) {
  return cumulative("cumulative_sum", Fold::sum, x, options);
}

Array cumulative_prod(const Array& x, const ScanOptions& options) {
  return cumulative("cumulative_prod", Fold::prod, x, options);
}

Array cumulative_min(const Array& x, const ScanOptions& options) {
  return cumulative("cumulative_min", Fold::min, x, options);
}

Array cumulative_max(const Array& x, const ScanOptions& options) {
  return cumulative("cumulative_max", Fold::max, x, options);
}

Array cumsum(const Array& x, const ScanOptions& options) {
  return cumulative("cumsum", Fold::sum, x, options, true);
}

Array cumprod(const Array& x, const ScanOptions& options) {
  return cumulative("cumprod", Fold::prod, x, options, true);
}

Array semiring_scan(const Array& x, const Semiring& semiring, const ScanOptions& options) {
  constexpr std::string_view name = "semiring_scan";
  const Array terms = terms_of(name, x, options.dtype);
  const DType type = semiring_type(name, semiring, options.dtype.value_or(x.dtype()));
  return scan(name, terms, Monoid::of(name, semiring, type), type, options, false);
}

}  // namespace weft
