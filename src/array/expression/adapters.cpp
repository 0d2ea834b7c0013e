#include "array/expression/adapters.hpp"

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
  return {.axis = call.get_or(1, to_axes, Axes()),
          .keepdims = call.get_or(keepdims, to_flag, false)};
}

Array converted(const Array& x, const Call& call, std::size_t position) {
  const DType dtype = dtype_or(call, position, x.dtype());
  return x.dtype() == dtype ? x : astype(x, dtype);
}

DType dtype_or(const Call& call, std::size_t position, DType otherwise) {
  return call.get_or(position, to_dtype, otherwise);
}

}  // namespace weft::expression
