#include <algorithm>
#include <cmath>
#include <limits>

#include "base/format.hpp"
#include "cli/conform/arrays.hpp"

namespace weft::conformance {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

using Terms = std::vector<double>;

double host_sum(const Terms& terms) {
  long double total = 0;
  for (const double term : terms) total += term;
  return static_cast<double>(total);
}

double host_logsumexp(const Terms& terms) {
  Terms powers;
  for (const double term : terms) powers.push_back(std::exp(term));
  return std::log(host_sum(powers));
}

struct Reduction {
  std::string_view name;
  Array (*on_device)(const Array&, const ReduceOptions&);
  double (*on_host)(const Terms&);
  double ulps;  ///< The terms are positive, so the promised 1e-6 of an f32 sum is 8 ULP or more.
};

const Reduction sums{"sum", sum, host_sum, 8};
const Reduction means{"mean", mean, [](const Terms& t) { return host_sum(t) / t.size(); }, 8};
const Reduction least{"min", min, [](const Terms& t) { return std::ranges::min(t); }, 0};
const Reduction greatest{"max", max, [](const Terms& t) { return std::ranges::max(t); }, 0};
const Reduction soft{"logsumexp", logsumexp, host_logsumexp, 8};

/// An array of the shape (outer, length, inner), reduced along its middle axis.
struct Geometry {
  std::string_view name;
  std::int64_t outer, length, inner;
  bool transposed = false;  ///< Whether it is reached through a view with its axes reversed.
};

const Geometry whole{"whole", 1, 70'001, 1};
const Geometry rows{"rows", 9, 2'052, 1};
const Geometry columns{"columns", 1, 517, 68};
const Geometry others[] = {
    {"few", 1, 5, 1},
    {"short_rows", 1'001, 3, 1},
    {"odd_rows", 33, 257, 1},
    {"long_rows", 2, 20'001, 1},
    {"narrow_columns", 1, 9'001, 3},
    {"short_columns", 1, 3, 2'001},
    {"middle", 5, 131, 12},
    {"transposed", 5, 131, 12, true},
};

void check_reduction(const Device& device, const Reduction& reduction, Geometry geometry,
                     DType type) {
  // A GPU shares work out differently once there is enough of it.
  if (device.info().kind == DeviceKind::discrete_gpu && geometry.length > 500) {
    if (type != DType::f16) geometry.length *= 61;
  }
  const auto [name, outer, length, inner, transposed] = geometry;
  const double low = is_signed_integer(type) ? -100 : is_float(type) ? 0.125 : 3;
  Values x = random_values(type, outer * length * inner, low, is_float(type) ? 1 : 120, false, 1);
  x.shape = {outer, length, inner};
  const Array input = array_on(device, x);
  const auto reduce = [&] {
    if (!transposed) return values_of(reduction.on_device(input, {.axis = 1}));
    return values_of(transpose(reduction.on_device(transpose(input), {.axis = 1})));
  };
  const Values actual = reduce();

  Values expected{.type = actual.type};
  Terms terms(length);
  for (std::int64_t result = 0; result < outer * inner; ++result) {
    const std::int64_t first = result / inner * length * inner + result % inner;
    for (std::int64_t i = 0; i < length; ++i) terms[i] = x.real(first + i * inner);
    expected.push_real(reduction.on_host(terms));
  }
  const bool narrow = size_of(actual.type) == 2;
  require_same("result", actual, expected, {.ulps = narrow ? reduction.ulps / 8 : reduction.ulps});
  require_same("second run", reduce(), actual);
}

void require_scalar(std::string_view name, const Array& result, double value, double ulps = 0) {
  Values expected{.type = result.dtype()};
  expected.push_real(value);
  require_same(name, values_of(result), expected, {.ulps = ulps});
}

void special_values(const Device& device) {
  const auto with = [&](float rest, float middle) {
    std::vector<float> values(10'001, rest);
    values[5'003] = middle;
    return Array(values).pin(device);
  };
  const double nan = std::nan("");
  require_scalar("min with a NaN", min(with(1, NAN)), nan);
  require_scalar("max with a NaN", max(with(1, NAN)), nan);
  require_scalar("logsumexp with a NaN", logsumexp(with(1, NAN)), nan);
  require_scalar("sum with an infinity", sum(with(1, INFINITY)), infinity);
  require_scalar("logsumexp of all -inf", logsumexp(with(-INFINITY, -INFINITY)), -infinity);
  require_scalar("logsumexp with an infinity", logsumexp(with(1, INFINITY)), infinity);
  require_scalar("logsumexp with a peak", logsumexp(with(-1000, 1000)), 1000, 1);
  require_scalar("sum of nothing", sum(with(1, 1)[Slice{0, 0}]), 0);
  require_scalar("prod", prod(with(-1, 3)), 3);
  require_scalar("any", any(with(0, 2)), 1);
  require_scalar("all", all(with(2, 0)), 0);
}

void fused(const Device& device) {
  const Values a = random_values(DType::f32, 50'003, -1, 1, false, 1);
  const Values b = random_values(DType::f32, 50'003, -1, 1, false, 2);
  Terms squares;
  Terms both;
  for (std::size_t i = 0; i < a.size(); ++i) {
    squares.push_back(std::pow(a.real(i) - b.real(i), 2));
    both.push_back(a.real(i) + b.real(i));
  }
  const Array x = array_on(device, a);
  const Array y = array_on(device, b);
  require_scalar("sum((a - b)**2)", sum(pow(x - y, 2)), host_sum(squares), 8);
  require_scalar("logsumexp(a + b)", logsumexp(x + y), host_logsumexp(both), 8);
}

void require_large_gpu(const Device& device) {
  if (device.info().kind != DeviceKind::discrete_gpu || device.info().memory_bytes >> 34 == 0) {
    throw Skipped("it needs a GPU with 16 GiB");
  }
}

void hundred_million_ones(const Device& device) {
  require_large_gpu(device);
  const Array all_ones = ones({200'000'000}).pin(device).eval();
  require_scalar("whole", sum(all_ones[Slice{0, 100'000'000}]), 1e8);
  require_scalar("row", sum(reshape(all_ones, {2, -1}), {.axis = 1})[1], 1e8);
  require_scalar("column", sum(reshape(all_ones, {-1, 2}), {.axis = 0})[1], 1e8);
}

void beyond_32_bits(const Device& device) {
  require_large_gpu(device);
  constexpr std::int64_t count = (std::int64_t{1} << 32) + 1001;
  const Array bytes(device.buffer<std::uint8_t>(count));
  bytes[count - 2] = 7;
  const Array result = (bytes + 1).eval();
  require_scalar("an element near the start", result[999], 1);
  require_scalar("an element near the end", result[count - 2], 8);
  require_scalar("sum", sum(result), static_cast<double>(count + 7));
}

}  // namespace

void add_reduction_cases(std::vector<Case>& cases) {
  const auto add = [&](const Reduction& reduction, const Geometry& geometry, DType type) {
    cases.push_back(
        {formatted("array/{}_{}<{}>", reduction.name, geometry.name, name_of(type)),
         [=](const Device& device) { check_reduction(device, reduction, geometry, type); }});
  };
  for (const Geometry& geometry : {whole, rows, columns}) {
    for (const Reduction& reduction : {sums, means, least, greatest, soft}) {
      add(reduction, geometry, DType::f32);
    }
    for (const DType type : {DType::u8, DType::i32, DType::f16, DType::f64}) {
      add(sums, geometry, type);
    }
  }
  for (const Geometry& geometry : others) {
    add(sums, geometry, DType::f32);
    add(least, geometry, DType::i16);
  }
  for (const DType type : {DType::i8, DType::u16, DType::u32, DType::i64, DType::bf16}) {
    add(greatest, rows, type);
  }
  add(soft, rows, DType::f64);
  add(sums, whole, DType::bf16);
  cases.push_back({"array/reductions_of_special_values", special_values});
  cases.push_back({"array/fused_reductions", fused});
  cases.push_back({"array/hundred_million_ones", hundred_million_ones});
  cases.push_back({"array/beyond_32_bits", beyond_32_bits});
}

}  // namespace weft::conformance
