#include <vector>

#include "array/expression/adapters.hpp"
#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/complex.hpp"
#include "weft/ops.hpp"

namespace weft::expression {
namespace {

Function typed_reduction(std::string_view name, Reduction apply) {
  return {name, "a, axis=, dtype=, *, keepdims=", [apply](const Call& call) {
            const Array terms = converted(call.get(0, to_array), call, 2);
            return converted(apply(terms, reduce_options(call, 3)), call, 2);
          }};
}

Function filled(std::string_view name, int value) {
  return {name, "shape, dtype=", [value](const Call& call) {
            return full(call.get(0, to_shape), value, dtype_or(call, 1, DType::f64));
          }};
}

Array call_full(const Call& call) {
  const Operand value = call.get(1, to_operand);
  const DType dtype = dtype_or(call, 2, asarray(value).dtype());
  if (value.number()) return full(call.get(0, to_shape), *value.number(), dtype);
  return astype(broadcast_to(value.array(), call.get(0, to_shape)), dtype);
}

Array call_arange(const Call& call) {
  const Number first = call.get(0, to_number);
  const Number step = call.given(2) ? call.get(2, to_number) : 1;
  std::optional<DType> dtype;
  if (call.given(3)) dtype = call.get(3, to_dtype);
  if (!call.given(1)) return arange(0, first, step, dtype);
  return arange(first, call.get(1, to_number), step, dtype);
}

Array call_asarray(const Call& call) { return converted(call.get(0, to_array), call, 1); }
Array call_array(const Call& call) { return copy(call_asarray(call)); }
Array call_copy(const Call& call) { return copy(call.get(0, to_array)); }
Array call_ravel(const Call& call) { return reshape(call.get(0, to_array), {-1}); }

Array call_flatten(const Call& call) { return reshape(call_copy(call), {-1}); }

Array call_astype(const Call& call) {
  return astype(call.get(0, to_operand), call.get(1, to_dtype));
}

Array call_reshape(const Call& call) {
  const Array x = call.get(0, to_array);
  const std::optional<bool> copies = call.find(2, to_flag);
  Array result = reshape(copies == true ? copy(x) : x, call.get(1, to_shape));
  if (copies == false &&
      arrays::view_of("reshape", result).storage != arrays::view_of("reshape", x).storage) {
    fail(ErrorCode::invalid_argument, "reshape: strides {} cannot take shape {} without a copy",
         arrays::text_of(x.strides()), arrays::text_of(result.shape()));
  }
  return result;
}

Array call_broadcast_to(const Call& call) {
  return broadcast_to(call.get(0, to_array), call.get(1, to_shape));
}

Array call_transpose(const Call& call) {
  const Array x = call.get(0, to_array);
  return call.given(1) ? transpose(x, call.get(1, to_axes)) : transpose(x);
}

Array call_where(const Call& call) {
  return where(call.get(0, to_operand), call.get(1, to_operand), call.get(2, to_operand));
}

Array call_clip(const Call& call) {
  const Array x = call.get(0, to_array);
  if (!call.given(1) && !call.given(2)) return copy(x);
  const Operand bound = call.get(call.given(1) ? 1 : 2, to_operand);
  if (call.given(1) && call.given(2)) return clip(x, bound, call.get(2, to_operand));
  // `clip` takes a bound that the type cannot hold, which `minimum` and `maximum` refuse.
  if (bound.number() && !arrays::fits(*bound.number(), x.dtype())) {
    return call.given(1) ? clip(x, bound, UINT64_MAX) : clip(x, INT64_MIN, bound);
  }
  return call.given(1) ? maximum(x, bound) : minimum(x, bound);
}

}  // namespace

std::vector<Function> core_functions() {
  // clang-format off
  return {
      filled("zeros", 0), filled("ones", 1), filled("empty", 0),
      {"full", "shape, fill_value, dtype=", call_full},
      {"arange", "start, stop=, step=, dtype=", call_arange},
      {"asarray", "a, dtype=", call_asarray},
      {"array", "object, dtype=", call_array},
      {"copy", "a", call_copy},
      {"astype", "x, dtype", call_astype},
      {"reshape", "a, shape, *, copy=", call_reshape},
      {"ravel", "a", call_ravel},
      {"flatten", "a", call_flatten},
      {"transpose", "a, axes=", call_transpose},
      {"permute_dims", "x, axes", call_transpose},
      {"broadcast_to", "array, shape", call_broadcast_to},
      {"where", "condition, x, y", call_where},
      {"clip", "a, min=, max=", call_clip},

      binary("add", add), binary("subtract", subtract), binary("multiply", multiply),
      binary("divide", divide), binary("true_divide", divide), binary("floor_divide", floor_divide),
      binary("remainder", remainder), binary("mod", remainder),
      binary("pow", pow), binary("power", pow),
      binary("minimum", minimum), binary("maximum", maximum),
      unary("negative", negative), unary("abs", abs), unary("absolute", abs), unary("sign", sign),
      unary("positive", positive), unary("reciprocal", reciprocal),
      unary("square", square), unary("relu", relu),
      unary("floor", floor), unary("ceil", ceil), unary("round", round), unary("trunc", trunc),

      unary("sqrt", sqrt), unary("rsqrt", rsqrt), unary("cbrt", cbrt), unary("erf", erf),
      unary("exp", exp), unary("exp2", exp2), unary("expm1", expm1),
      unary("log", log), unary("log2", log2), unary("log10", log10), unary("log1p", log1p),
      unary("sin", sin), unary("cos", cos), unary("tan", tan),
      unary("sinh", sinh), unary("cosh", cosh), unary("tanh", tanh),
      unary("asin", asin), unary("acos", acos), unary("atan", atan),
      unary("arcsin", asin), unary("arccos", acos), unary("arctan", atan),
      unary("asinh", asinh), unary("acosh", acosh), unary("atanh", atanh),
      unary("arcsinh", asinh), unary("arccosh", acosh), unary("arctanh", atanh),
      binary("atan2", atan2), binary("arctan2", atan2),
      binary("hypot", hypot), binary("logaddexp", logaddexp),
      binary("copysign", copysign), binary("nextafter", nextafter), unary("signbit", signbit),

      unary("real", real), unary("imag", imag), unary("conj", conj), unary("conjugate", conj),
      unary("angle", angle), binary("make_complex", make_complex),

      binary("bitwise_and", bitwise_and), binary("bitwise_or", bitwise_or),
      binary("bitwise_xor", bitwise_xor), unary("invert", invert), unary("bitwise_not", invert),
      binary("left_shift", left_shift), binary("right_shift", right_shift),
      unary("bitwise_invert", invert), binary("bitwise_left_shift", left_shift),
      binary("bitwise_right_shift", right_shift),

      binary("equal", equal), binary("not_equal", not_equal),
      binary("less", less), binary("less_equal", less_equal),
      binary("greater", greater), binary("greater_equal", greater_equal),
      binary("logical_and", logical_and), binary("logical_or", logical_or),
      binary("logical_xor", logical_xor), unary("logical_not", logical_not),
      unary("isnan", isnan), unary("isinf", isinf), unary("isfinite", isfinite),

      typed_reduction("sum", sum), typed_reduction("prod", prod), typed_reduction("mean", mean),
      reduction("min", min), reduction("amin", min), reduction("max", max), reduction("amax", max),
      reduction("logsumexp", logsumexp), reduction("any", any), reduction("all", all),
  };
  // clang-format on
}

}  // namespace weft::expression
