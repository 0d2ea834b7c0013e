#include <cmath>

#include "base/format.hpp"
#include "base/libm.hpp"
#include "cli/conform/arrays.hpp"

namespace weft::conformance {
namespace {

// Every pair of edges, some random values, and a tail that fills no whole vector.
constexpr std::size_t length = edge_count * edge_count + 301;

struct Function {
  std::string_view name;
  Array (*on_device)(const Operand&);
  long double (*on_host)(long double);
};

const Function functions[] = {
    {"sqrt", sqrt, sqrtl},
    {"rsqrt", rsqrt, [](long double x) { return 1 / sqrtl(x); }},
    {"cbrt", cbrt, cbrtl},
    {"exp", exp, expl},
    {"exp2", exp2, exp2l},
    {"expm1", expm1, expm1l},
    {"log", log, logl},
    {"log2", log2, log2l},
    {"log10", log10, log10l},
    {"log1p", log1p, log1pl},
    {"erf", erf, erfl},
    {"sin", sin, libm::sin},
    {"cos", cos, libm::cos},
    {"tan", tan, libm::tan},
    {"asin", asin, asinl},
    {"acos", acos, acosl},
    {"atan", atan, atanl},
    {"sinh", sinh, sinhl},
    {"cosh", cosh, coshl},
    {"tanh", tanh, tanhl},
    {"asinh", asinh, libm::asinh},
    {"acosh", acosh, libm::acosh},
    {"atanh", atanh, libm::atanh},
};

struct BinaryFunction {
  std::string_view name;
  Array (*on_device)(const Operand&, const Operand&);
  long double (*on_host)(long double, long double);
};

const BinaryFunction binary_functions[] = {
    {"pow", pow, libm::pow}, {"atan2", atan2, atan2l}, {"hypot", hypot, hypotl}};

Tolerance within(double ulps, const Device& device) {
  return {.ulps = ulps, .flushes = !device.info().subnormals};
}

void check_function(const Device& device, const Function& function, DType type) {
  const Values x = edge_values(type, 4099, Edges::once, 1);
  Values expected{.type = type, .shape = {static_cast<std::int64_t>(x.size())}};
  for (std::size_t i = 0; i < x.size(); ++i) {
    expected.push_real(static_cast<double>(function.on_host(x.real(i))));
  }
  require_same("result", values_of(function.on_device(array_on(device, x))), expected,
               within(4, device), {{"x", x}});
}

void check_function(const Device& device, const BinaryFunction& function, DType type) {
  const Values a = edge_values(type, 4099, Edges::left, 1);
  const Values b = edge_values(type, 4099, Edges::right, 2);
  Values expected{.type = type, .shape = {static_cast<std::int64_t>(a.size())}};
  for (std::size_t i = 0; i < a.size(); ++i) {
    expected.push_real(static_cast<double>(function.on_host(a.real(i), b.real(i))));
  }
  require_same("result", values_of(function.on_device(array_on(device, a), array_on(device, b))),
               expected, within(4, device), {{"a", a}, {"b", b}});
}

using Expression = Array (*)(const Array& a, const Array& b);

void compare_with_reference(const Device& device, Expression expression, const Values& a,
                            const Values& b) {
  const auto on = [&](const Device& where) {
    return values_of(expression(array_on(where, a), array_on(where, b)));
  };
  require_same("result", on(device), on(reference_for(device)), within(0, device),
               {{"a", a}, {"b", b}});
}

Case on_edges(std::string_view name, DType left, DType right, Expression expression) {
  const std::string types = left == right ? std::string(name_of(left))
                                          : formatted("{},{}", name_of(left), name_of(right));
  return {formatted("array/{}<{}>", name, types), [=](const Device& device) {
            compare_with_reference(device, expression, edge_values(left, length, Edges::left, 1),
                                   edge_values(right, length, Edges::right, 2));
          }};
}

Array integer_chain(const Array& a, const Array& b) {
  return ((a * b + floor_divide(a, b)) ^ (a % b)) - maximum(a << b, ~b) + where(a < b, a >> b, 3);
}

// No product feeds a sum, so every device gives the same bits.
Array float_chain(const Array& a, const Array& b) {
  return where(isnan(a) || a > b, a / b - floor(b), abs(maximum(a, b)) * minimum(a + 1, 0.1));
}

Array mixed(const Array& a, const Array& b) { return where(a >= b, a + b, astype(a, b.dtype())); }

struct View {
  std::string_view name;
  Expression expression;
};

// Of two arrays with the shape (37, 52).
const View views[] = {
    {"transposed",
     [](const Array& a, const Array& b) { return transpose(a) + reshape(b, {52, 37}); }},
    {"reversed",
     [](const Array& a, const Array& b) { return a[{Slice{}, Slice{.step = -1}}] - b; }},
    {"stepped",
     [](const Array& a, const Array& b) {
       return a[{Slice{.step = 2}, Slice{1, 52, 3}}] - b[{Slice{0, 19}, Slice{5, 22}}];
     }},
    {"misaligned",
     [](const Array& a, const Array& b) {
       return reshape(a, {-1})[Slice{1, 1900}] + reshape(b, {-1})[Slice{3, 1902}];
     }},
    {"broadcast",
     [](const Array& a, const Array& b) { return a + b[0] - b[{Slice{}, 7, new_axis}]; }},
    {"overlapping_assignment",
     [](const Array& a, const Array& b) {
       const Array square = a[{Slice{}, Slice{0, 37}}];
       square += transpose(square);
       a[{Slice{1, 37, 4}, 51}] = b[{Slice{0, 9}, 0}];
       return a;
     }},
};

void check_view(const Device& device, const View& view, DType type) {
  Values a = random_values(type, 37 * 52, 0, 60, true, 1);
  Values b = random_values(type, 37 * 52, 0, 60, true, 2);
  a.shape = b.shape = {37, 52};
  compare_with_reference(device, view.expression, a, b);
}

}  // namespace

void add_map_cases(std::vector<Case>& cases) {
  const auto add_function = [&](const auto& function, DType type) {
    cases.push_back({formatted("array/{}<{}>", function.name, name_of(type)),
                     [=](const Device& device) { check_function(device, function, type); }});
  };
  for (const DType type : {DType::f32, DType::f64}) {
    for (const Function& function : functions) add_function(function, type);
    for (const BinaryFunction& function : binary_functions) add_function(function, type);
  }
  for (const DType type : {DType::f16, DType::bf16}) {
    add_function(Function{"exp", exp, expl}, type);
    add_function(binary_functions[0], type);
  }

  for (const DType type : types_named("integers")) {
    cases.push_back(on_edges("chain", type, type, integer_chain));
  }
  for (const DType type : types_named("floats")) {
    cases.push_back(on_edges("chain", type, type, float_chain));
  }
  const std::pair<DType, DType> pairs[] = {{DType::u8, DType::i8},    {DType::i64, DType::u64},
                                           {DType::f32, DType::u8},   {DType::i16, DType::f16},
                                           {DType::bf16, DType::f64}, {DType::f64, DType::i32}};
  for (const auto& [left, right] : pairs) cases.push_back(on_edges("mixed", left, right, mixed));
  cases.push_back(on_edges("booleans", DType::f32, DType::i64, [](const Array& a, const Array& b) {
    return logical_xor((a < b).eval(), !b);
  }));

  for (const View& view : views) {
    for (const DType type : {DType::u8, DType::f32}) {
      cases.push_back({formatted("array/{}<{}>", view.name, name_of(type)),
                       [=](const Device& device) { check_view(device, view, type); }});
    }
  }
}

std::vector<Case> array_cases() {
  std::vector<Case> cases;
  add_reduction_cases(cases);
  add_scan_cases(cases);
  add_map_cases(cases);
  return cases;
}

}  // namespace weft::conformance
