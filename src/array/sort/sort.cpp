#include "weft/sort.hpp"

#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "array/sort/launch.hpp"
#include "weft/complex.hpp"
#include "weft/indexing.hpp"
#include "weft/ops.hpp"

namespace weft {

using namespace arrays;

namespace {

constexpr double operations_per_byte = 100;

// One stable sort for each key, the least significant first. NumPy puts the numbers with a NaN
// last, by which parts have one.
Array sorted_complex(const Array& x, SortPlan plan) {
  const int axis = plan.axis.value_or(0);
  const SortOptions options{axis, plan.descending};
  const Array nans = astype(isnan(real(x)), DType::u8) * 2 + isnan(imag(x));
  Array order = argsort(imag(x), options);
  for (const Array& key : {real(x), nans}) {
    order = take_along_axis(order, argsort(take_along_axis(key, order, axis), options), axis);
  }
  return plan.indices ? order : take_along_axis(x, order, axis);
}

Array sorted(std::string_view name, const Array& x, const SortOptions& options, bool indices) {
  const View& view = view_of(name, x);
  SortPlan plan{.descending = options.descending, .indices = indices};
  if (options.axis) plan.axis = checked_axis(name, *options.axis, view.shape);
  if (is_complex(x.dtype())) return sorted_complex(plan.axis ? x : reshape(x, {-1}), plan);
  return make_primitive(
      name, indices ? DType::i64 : x.dtype(), plan.axis ? view.shape : Shape{x.size()}, {&x, 1},
      [plan](const Device& device, std::span<const Placed> inputs, const RawBuffer& output) {
        launch_sort(device, inputs[0], plan, output);
      },
      operations_per_byte * static_cast<double>(x.size_bytes()));
}

// A number keeps the keys' type if that holds it exactly. As in NumPy, it is never rounded.
Array as_keys(std::string_view name, const Operand& values, DType type) {
  if (!values.number()) return values.array();
  const Number number = *values.number();
  const bool is_integral = number.kind() != Number::Kind::real;
  const auto single = static_cast<float>(number.as_real());
  const bool exact = is_integer(type) ? is_integral && fits(number, type)
                                      : type == DType::f32 && single == number.as_real();
  return exact ? constant(name, {}, number, type) : asarray(number);
}

}  // namespace

Array sort(const Array& x, const SortOptions& options) { return sorted("sort", x, options, false); }

Array argsort(const Array& x, const SortOptions& options) {
  return sorted("argsort", x, options, true);
}

Array searchsorted(const Array& sorted, const Operand& values, Side side) {
  constexpr std::string_view name = "searchsorted";
  const View& view = view_of(name, sorted);
  refuse_complex(name, sorted.dtype());
  if (view.shape.size() != 1) {
    fail(ErrorCode::invalid_argument, "{}: the sorted array must have one axis, not shape {}", name,
         text_of(view.shape));
  }
  const Array wanted = as_keys(name, values, sorted.dtype());
  refuse_complex(name, view_of(name, wanted).storage->dtype);
  if (sorted.size() == 0) return constant(name, wanted.shape(), 0, DType::i64);
  const DType type = promote_types(sorted.dtype(), wanted.dtype());
  const Array inputs[] = {as_type(sorted, type), as_type(wanted, type)};
  return make_primitive(
      name, DType::i64, wanted.shape(), inputs,
      [side](const Device& device, std::span<const Placed> placed, const RawBuffer& output) {
        launch_search(device, placed[0], placed[1], side == Side::right, output);
      });
}

}  // namespace weft
