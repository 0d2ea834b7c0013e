#include <optional>
#include <utility>
#include <vector>

#include "array/expression/adapters.hpp"
#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "weft/complex.hpp"
#include "weft/creation.hpp"
#include "weft/random.hpp"

namespace weft::expression {
namespace {

Function like(std::string_view name, Array (*make)(const Array&, std::optional<DType>)) {
  return {name, "a, dtype=", [make](const Call& call) {
            return make(call.get(0, to_array), call.find(1, to_dtype));
          }};
}

Function triangle(std::string_view name, Array (*keep)(const Array&, std::int64_t)) {
  return {name, "m, k=", [keep](const Call& call) {
            return keep(call.get(0, to_array), integer_or(call, 1, 0));
          }};
}

Array call_full_like(const Call& call) {
  const Array model = call.get(0, to_array);
  const Operand value = call.get(1, to_operand);
  const DType dtype = dtype_or(call, 2, model.dtype());
  if (value.number()) return full_like(model, *value.number(), dtype);
  return astype(broadcast_to(value.array(), model.shape()), dtype);
}

Array call_eye(const Call& call) {
  return eye(call.get(0, to_integer),
             {call.find(1, to_integer), integer_or(call, 2, 0), dtype_or(call, 3, DType::f64)});
}

// A number as its real part, and its imaginary part if it is complex.
std::pair<double, std::optional<double>> to_parts(const Value& value, std::string_view role) {
  if (const auto* number = value.as<Complex>()) return {number->real, number->imaginary};
  return {to_real(value, role), std::nullopt};
}

Array call_linspace(const Call& call) {
  const auto start = call.get(0, to_parts), stop = call.get(1, to_parts);
  const auto line = [&](double from, double to, DType dtype) {
    return linspace(from, to, integer_or(call, 2, 50), {call.get_or(3, to_flag, true), dtype});
  };
  if (!start.second && !stop.second) {
    return line(start.first, stop.first, dtype_or(call, 4, DType::f64));
  }
  const Array imaginary = line(start.second.value_or(0), stop.second.value_or(0), DType::f64);
  return converted(make_complex(line(start.first, stop.first, DType::f64), imaginary), call, 4);
}

std::vector<Array> call_meshgrid(const Call& call) {
  const auto order = call.get_or(1, to_text, std::string_view("xy"));
  if (order != "xy" && order != "ij") {
    fail(ErrorCode::invalid_argument, "meshgrid: 'indexing' must be 'xy' or 'ij', not '{}'", order);
  }
  return meshgrid(call.get(0, to_arrays), order == "xy" ? GridOrder::xy : GridOrder::ij);
}

std::uint64_t to_seed(const Value& value, std::string_view role) {
  const Number number = to_number(value, role);
  if (number.kind() == Number::Kind::real || number.as_real() < 0) {
    fail(ErrorCode::invalid_argument, "{} must be an integer from 0 up, not {}", role,
         arrays::text_of(number));
  }
  return number.as_unsigned();
}

// What the random functions all take, from `size` on.
struct Draw {
  Draw(const Call& call, std::size_t size, DType usual)
      : shape(call.get_or(size, to_shape, Shape())),
        dtype(dtype_or(call, size + 1, usual)),
        random(call.get(size + 2, to_seed), call.get_or(size + 3, to_seed, std::uint64_t{0})) {}

  Shape shape;
  DType dtype;
  Random random;
};

Array call_random(const Call& call) {
  auto [shape, dtype, random] = Draw(call, 0, DType::f64);
  return random.uniform(shape, dtype);
}

Array call_uniform(const Call& call) {
  auto [shape, dtype, random] = Draw(call, 2, DType::f64);
  return random.uniform(shape, call.get_or(0, to_real, 0.0), call.get_or(1, to_real, 1.0), dtype);
}

Array call_standard_normal(const Call& call) {
  auto [shape, dtype, random] = Draw(call, 0, DType::f64);
  return random.normal(shape, dtype);
}

Array call_normal(const Call& call) {
  auto [shape, dtype, random] = Draw(call, 2, DType::f64);
  return random.normal(shape, call.get_or(0, to_real, 0.0), call.get_or(1, to_real, 1.0), dtype);
}

Array call_integers(const Call& call) {
  auto [shape, dtype, random] = Draw(call, 2, DType::i64);
  const Number first = call.get(0, to_number);
  if (!call.given(1)) return random.integers(shape, 0, first, dtype);
  return random.integers(shape, first, call.get(1, to_number), dtype);
}

}  // namespace

std::vector<Function> creation_functions() {
  return {
      like("empty_like", empty_like),
      like("zeros_like", zeros_like),
      like("ones_like", ones_like),
      {"full_like", "a, fill_value, dtype=", call_full_like},
      {"eye", "N, M=, k=, dtype=", call_eye},
      {"linspace", "start, stop, num=, endpoint=, *, dtype=", call_linspace},
      {"meshgrid", "*xi, *, indexing=", call_meshgrid},
      triangle("tril", tril),
      triangle("triu", triu),
      {"random", "size=, dtype=, *, seed, draw=", call_random},
      {"uniform", "low=, high=, size=, dtype=, *, seed, draw=", call_uniform},
      {"standard_normal", "size=, dtype=, *, seed, draw=", call_standard_normal},
      {"normal", "loc=, scale=, size=, dtype=, *, seed, draw=", call_normal},
      {"integers", "low, high=, size=, dtype=, *, seed, draw=", call_integers},
  };
}

}  // namespace weft::expression
