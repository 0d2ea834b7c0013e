#include "array/expression/adapters.hpp"

#include "array/graph/elementwise.hpp"
#include "base/format.hpp"

namespace weft::expression {

Function unary(std::string_view name, Unary apply) {
  return {name, "x", [apply](const Call& call) { return apply(call.get(0, to_operand)); }};
}

Function binary(std::string_view name, Binary apply) {
  return {name, "x1, x2", [apply](const Call& call) {
            return apply(call.get(0, to_operand), call.get(1, to_operand));
          }};
}

Function reduction(std::string_view name, Reduction apply) {
  return {name, "a, axis=, *, keepdims=", [apply](const Call& call) {
            return apply(call.get(0, to_array), reduce_options(call, 2));
          }};
}

ReduceOptions reduce_options(const Call& call, std::size_t keepdims) {
  return {.axis = axes_at(call, 1), .keepdims = call.get_or(keepdims, to_flag, false)};
}

Axes axes_at(const Call& call, std::size_t position) {
  return call.get_or(position, to_axes, Axes());
}

std::int64_t integer_or(const Call& call, std::size_t position, std::int64_t otherwise) {
  return call.get_or(position, to_integer, otherwise);
}

Array converted(const Array& x, const Call& call, std::size_t position) {
  return arrays::as_type(x, dtype_or(call, position, x.dtype()));
}

DType dtype_or(const Call& call, std::size_t position, DType otherwise) {
  return call.get_or(position, to_dtype, otherwise);
}

Semiring to_semiring(const Value& value, std::string_view role) {
  const Sequence* parts = value.as<Sequence>();
  if (parts == nullptr) return Semiring::named(to_text(value, role));
  if (parts->items.size() != 4) {
    fail(ErrorCode::invalid_argument, "{} must be a name or (zero, one, plus, times), not {} items",
         role, parts->items.size());
  }
  return {"custom", to_number(parts->items[0], role), to_number(parts->items[1], role),
          std::string(to_text(parts->items[2], role)), std::string(to_text(parts->items[3], role))};
}

}  // namespace weft::expression
