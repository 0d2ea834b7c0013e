#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "cli/bench/array_timing.hpp"
#include "cli/bench/row.hpp"
#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"
#include "weft/ops.hpp"

namespace weft::benchmark {
namespace {

using Floats = std::span<const float>;

struct Computation {
  Array (*expression)(const Array& a, const Array& b);
  std::function<Expected(Floats a, Floats b, std::uint64_t index)> expected;
  std::optional<Shape> shape;  ///< Of the inputs, if they have more than one dimension.
};

Measurement measure(Workload& workload, const Computation& computation) {
  const Array a(workload.a().buffer, computation.shape);
  const Array b(workload.b().buffer, computation.shape);
  const auto [result, checked] = time_array(workload, [&] { return computation.expression(a, b); });
  const Floats host_a = workload.a().host;
  const Floats host_b = workload.b().host;
  require_right(checked.to_vector<float>(),
                [&](std::uint64_t i) { return computation.expected(host_a, host_b, i); });
  return result;
}

const Computation addition{
    [](const Array& a, const Array& b) { return a + b; },
    [](Floats a, Floats b, std::uint64_t i) { return Expected{a[i] + b[i]}; }};

const Computation chain{
    [](const Array& a, const Array& b) { return sqrt(a * a + b * b) * exp(-a) + sin(b); },
    [](Floats a, Floats b, std::uint64_t i) { return expected_chain(a[i], b[i]); }};

const Computation total{[](const Array& a, const Array&) { return sum(a); },
                        [](Floats a, Floats, std::uint64_t) {
                          return expected_sum(
                              a.size(), [&](std::uint64_t i) { return a[i]; }, reduction_error);
                        }};

const Computation least{
    [](const Array& a, const Array&) { return min(a); },
    [](Floats a, Floats, std::uint64_t) { return Expected{std::ranges::min(a)}; }};

const Computation distance{[](const Array& a, const Array& b) { return sum(pow(a - b, 2)); },
                           [](Floats a, Floats b, std::uint64_t) {
                             const auto term = [&](std::uint64_t i) {
                               return std::pow(double{a[i]} - b[i], 2);
                             };
                             return expected_sum(a.size(), term, reduction_error);
                           }};

const Computation soft_maximum{
    [](const Array& a, const Array& b) { return logsumexp(a + b); },
    [](Floats a, Floats b, std::uint64_t) {
      const auto term = [&](std::uint64_t i) { return std::exp(double{a[i]} + b[i]); };
      const double value = std::log(expected_sum(a.size(), term, 0).value);
      return Expected{value, reduction_error * value};
    }};

Computation row_sums(std::int64_t side) {
  return {[](const Array& a, const Array&) { return sum(a, {.axis = 1}); },
          [side](Floats a, Floats, std::uint64_t row) {
            const auto term = [&](std::uint64_t i) { return a[row * side + i]; };
            return expected_sum(side, term, reduction_error);
          },
          Shape{side, side}};
}

Computation column_sums(std::int64_t side) {
  return {[](const Array& a, const Array&) { return sum(a, {.axis = 0}); },
          [side](Floats a, Floats, std::uint64_t column) {
            const auto term = [&](std::uint64_t i) { return a[i * side + column]; };
            return expected_sum(side, term, reduction_error);
          },
          Shape{side, side}};
}

Measurement measure_copy(Workload& workload) {
  const Input& source = workload.a();
  const Buffer<float> copy = workload.poisoned(source.host.size());
  const double time = median_milliseconds(workload.device, [&] { copy.copy_from(source.buffer); });
  require_right(copy.read(), [&](std::uint64_t i) { return Expected{source.host[i]}; });
  return {time};
}

}  // namespace

Row copy_row(const Sizes& sizes) {
  return {.name = "copy " + sizes.elements_text(),
          .work = formatted("copy:{}", sizes.elements()),
          .bytes = 2 * sizes.elements() * sizeof(float),
          .measure = measure_copy};
}

std::vector<Row> array_rows(const Sizes& sizes) {
  const std::uint64_t bytes = sizes.elements() * sizeof(float);
  const auto row = [&](std::string_view name, std::string_view work, int passes,
                       const Target& target, const Computation& computation) {
    const bool square = computation.shape.has_value();
    return Row{formatted("{} {}", name, square ? sizes.square_text() : sizes.elements_text()),
               formatted("{}:{}", work, square ? sizes.side : sizes.elements()), passes * bytes,
               target,
               [computation](Workload& workload) { return measure(workload, computation); }};
  };
  const std::vector<std::string> compilers{"torch.compile", "jax.jit"};
  const Target map{.rivals = compilers, .speed = 0.98, .share_of_copy = 0.95};
  const Target cub{.rivals = {"CUB"}, .speed = 0.98};
  const Target fused{.rivals = compilers, .speed = 0.98, .temporary_bytes = bytes / 16};
  const auto side = static_cast<std::int64_t>(sizes.side);
  return {
      row("map a + b", "add", 3, map, addition),
      row("map sqrt(a*a + b*b) * exp(-a) + sin(b)", "chain", 3, map, chain),
      row("reduce sum(a)", "sum", 1, cub, total),
      row("reduce min(a)", "min", 1, cub, least),
      row("reduce sum((a-b)**2)", "distance", 2, fused, distance),
      row("reduce row sums", "row_sums", 1, fused, row_sums(side)),
      row("reduce column sums", "column_sums", 1, fused, column_sums(side)),
      row("reduce logsumexp(a+b)", "logsumexp", 2, {.rivals = compilers, .speed = 1.8},
          soft_maximum),
  };
}

}  // namespace weft::benchmark
