#include <vector>

#include "array/expression/adapters.hpp"
#include "weft/manipulation.hpp"

namespace weft::expression {
namespace {

Function along(std::string_view name, Array (*apply)(const Array&, const Axes&)) {
  return {name, "a, axis=", [apply](const Call& call) {
            return apply(call.get(0, to_array), axes_at(call, 1));
          }};
}

// As in NumPy, an array passes for the sequence of its rows.
std::vector<Array> to_parts(const Value& value, std::string_view role) {
  return value.as<Array>() ? unstack(*value.as<Array>()) : to_arrays(value, role);
}

std::vector<Shape> to_shapes(const Value& value, std::string_view role) {
  std::vector<Shape> shapes;
  for (const Value& item : value.as<Sequence>()->items) shapes.push_back(to_shape(item, role));
  return shapes;
}

Array call_expand_dims(const Call& call) {
  return expand_dims(call.get(0, to_array), call.get_or(1, to_axes, Axes(0)));
}

Array call_moveaxis(const Call& call) {
  return moveaxis(call.get(0, to_array), call.get(1, to_axes), call.get(2, to_axes));
}

Array call_swapaxes(const Call& call) {
  return swapaxes(call.get(0, to_array), call.get(1, to_axis), call.get(2, to_axis));
}

Array call_matrix_transpose(const Call& call) { return matrix_transpose(call.get(0, to_array)); }

Array call_diagonal(const Call& call) {
  return diagonal(call.get(0, to_array), integer_or(call, 1, 0), call.get_or(2, to_axis, 0),
                  call.get_or(3, to_axis, 1));
}

Array call_trace(const Call& call) { return sum(call_diagonal(call), {.axis = -1}); }

std::vector<Array> call_unstack(const Call& call) {
  return unstack(call.get(0, to_array), call.get_or(1, to_axis, 0));
}

std::vector<Array> call_broadcast_arrays(const Call& call) {
  return broadcast_arrays(call.get(0, to_arrays));
}

Value call_broadcast_shapes(const Call& call) {
  Sequence lengths;
  for (const std::int64_t length : broadcast_shapes(call.get(0, to_shapes))) {
    lengths.items.push_back({scalar_of(length)});
  }
  return {std::move(lengths)};
}

Array call_concatenate(const Call& call) {
  return concatenate(call.get(0, to_parts), call.present(1) ? call.find(1, to_axis) : 0);
}

Array call_stack(const Call& call) {
  return stack(call.get(0, to_parts), call.get_or(1, to_axis, 0));
}

Array call_roll(const Call& call) {
  return roll(call.get(0, to_array), call.get(1, to_shape), axes_at(call, 2));
}

Array call_repeat(const Call& call) {
  const Array x = call.get(0, to_array);
  const Operand counts = call.get(1, to_operand);
  if (counts.number()) return repeat(x, call.get(1, to_integer), call.find(2, to_axis));
  return repeat(x, counts.array(), call.find(2, to_axis));
}

Array call_tile(const Call& call) { return tile(call.get(0, to_array), call.get(1, to_shape)); }

}  // namespace

std::vector<Function> manipulation_functions() {
  return {
      {"expand_dims", "a, axis=", call_expand_dims},
      along("squeeze", squeeze),
      along("flip", flip),
      {"moveaxis", "a, source, destination", call_moveaxis},
      {"swapaxes", "a, axis1, axis2", call_swapaxes},
      {"matrix_transpose", "x", call_matrix_transpose},
      {"diagonal", "a, offset=, axis1=, axis2=", call_diagonal},
      {"trace", "a, offset=, axis1=, axis2=", call_trace},
      {"unstack", "x, *, axis=", call_unstack},
      {"broadcast_arrays", "*args", call_broadcast_arrays},
      {"broadcast_shapes", "*args", call_broadcast_shapes},
      {"concatenate", "arrays, axis=", call_concatenate},
      {"concat", "arrays, axis=", call_concatenate},
      {"stack", "arrays, axis=", call_stack},
      {"roll", "a, shift, axis=", call_roll},
      {"repeat", "a, repeats, axis=", call_repeat},
      {"tile", "A, reps", call_tile},
  };
}

}  // namespace weft::expression
