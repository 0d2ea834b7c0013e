#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "cli/bench/array_timing.hpp"
#include "cli/bench/row.hpp"
#include "cli/bench/timing.hpp"
#include "weft/ops.hpp"
#include "weft/scan.hpp"
#include "weft/searching.hpp"
#include "weft/sort.hpp"
#include "weft/statistics.hpp"

namespace weft::benchmark {
namespace {

// Where each element costs a row's work to check, about this many are checked.
constexpr std::uint64_t checked_elements = 500;

struct Extent {
  std::int64_t rows = 1;
  std::int64_t columns = 1;

  std::int64_t count() const { return rows * columns; }
  std::string text() const { return formatted("{}x{}", rows, columns); }
};

// An input on the host, which broadcasts.
struct Matrix {
  std::span<const float> values;
  std::uint64_t rows;
  std::uint64_t columns;

  double at(std::uint64_t row, std::uint64_t column) const {
    return values[row % rows * columns + column % columns];
  }
  std::span<const float> row(std::uint64_t number) const {
    return values.subspan(number * columns, columns);
  }
};

// Of a result with two axes; any other has only row 0.
struct Place {
  std::uint64_t row;
  std::uint64_t column;
};

using In = const Array&;
using Host = const Matrix&;

struct Work {
  std::string_view id;  // For the peers.
  std::string_view text;
  Array (*expression)(In a, In b);
  Expected (*expected)(Host a, Host b, Place at);
  bool is_sampled = false;
};

Expected rounded(double value) { return {static_cast<float>(value)}; }

Expected sum_of(std::span<const float> terms) {
  return expected_sum(terms.size(), [&](std::uint64_t i) { return terms[i]; }, reduction_error);
}

const Work add{"add", "a + b", [](In a, In b) { return a + b; },
               [](Host a, Host b, Place at) {
                 return rounded(a.at(at.row, at.column) + b.at(at.row, at.column));
               }};

const Work chain{"chain", "the chain",
                 [](In a, In b) { return sqrt(a * a + b * b) * exp(-a) + sin(b); },
                 [](Host a, Host b, Place at) {
                   return expected_chain(a.at(at.row, at.column), b.at(at.row, at.column));
                 }};

const Work difference{"difference", "a[:, 1:] - a[:, :-1]",
                      [](In a, In) { return a[{Slice{}, Slice{1}}] - a[{Slice{}, Slice{0, -1}}]; },
                      [](Host a, Host, Place at) {
                        return rounded(a.at(at.row, at.column + 1) - a.at(at.row, at.column));
                      }};

const Work stepped{
    "stepped", "a[:, ::2] * 2", [](In a, In) { return a[{Slice{}, Slice{.step = 2}}] * 2; },
    [](Host a, Host, Place at) { return Expected{a.at(at.row, 2 * at.column) * 2}; }};

const Work turned{"turned", "copy(a.T)", [](In a, In) { return copy(transpose(a)); },
                  [](Host a, Host, Place at) { return Expected{a.at(at.column, at.row)}; }};

const Work add_turned{"add_turned", "a + b.T", [](In a, In b) { return a + transpose(b); },
                      [](Host a, Host b, Place at) {
                        return rounded(a.at(at.row, at.column) + b.at(at.column, at.row));
                      }};

const Work sum_turned{"sum_turned", "sum(a * b.T)",
                      [](In a, In b) { return sum(a * transpose(b)); },
                      [](Host a, Host b, Place) {
                        const auto term = [&](std::uint64_t i) {
                          return a.values[i] * b.at(i % a.columns, i / a.columns);
                        };
                        return expected_sum(a.values.size(), term, reduction_error);
                      }};

const Work total{"sum", "sum(a)", [](In a, In) { return sum(a); },
                 [](Host a, Host, Place) { return sum_of(a.values); }};

const Work row_sums{"row_sums", "row sums", [](In a, In) { return sum(a, {.axis = 1}); },
                    [](Host a, Host, Place at) { return sum_of(a.row(at.column)); }, true};

const Work column_sums{"column_sums", "column sums", [](In a, In) { return sum(a, {.axis = 0}); },
                       [](Host a, Host, Place at) {
                         const auto term = [&](std::uint64_t i) { return a.at(i, at.column); };
                         return expected_sum(a.rows, term, reduction_error);
                       },
                       true};

const Work row_argmax{
    "row_argmax", "row argmax", [](In a, In) { return argmax(a, {.axis = 1}); },
    [](Host a, Host, Place at) {
      const std::span<const float> row = a.row(at.column);
      return rounded(static_cast<double>(std::ranges::max_element(row) - row.begin()));
    },
    true};

const Work row_softmax{
    "softmax", "softmax", [](In a, In) { return softmax(a, 1); },
    [](Host a, Host, Place at) { return expected_softmax(a.row(at.row), at.column); }, true};

const Work row_cumsum{
    "cumsum", "cumsum", [](In a, In) { return cumsum(a, {.axis = 1}); },
    [](Host a, Host, Place at) { return sum_of(a.row(at.row).first(at.column + 1)); }, true};

const Work row_sort{"sort", "sort", [](In a, In) { return sort(a); },
                    [](Host a, Host, Place at) {
                      std::vector<float> row(a.row(at.row).begin(), a.row(at.row).end());
                      const auto place = row.begin() + static_cast<std::ptrdiff_t>(at.column);
                      std::ranges::nth_element(row, place);
                      return Expected{*place};
                    },
                    true};

Measurement measure(Workload& workload, const Work& work, Extent of_a, Extent of_b) {
  const auto on_device = [](const Input& input, Extent extent) {
    return Array(input.buffer.slice(0, extent.count()), Shape{extent.rows, extent.columns});
  };
  const auto on_host = [](const Input& input, Extent extent) {
    return Matrix{std::span(input.host).first(extent.count()),
                  static_cast<std::uint64_t>(extent.rows),
                  static_cast<std::uint64_t>(extent.columns)};
  };
  const Array a = on_device(workload.a(), of_a), b = on_device(workload.b(), of_b);
  const TimedArray timed =
      time_array(workload, [&] { return work.expression(a, b); }, BatchLength::brief);

  const Matrix host_a = on_host(workload.a(), of_a), host_b = on_host(workload.b(), of_b);
  const std::uint64_t count = timed.result.size();
  const std::uint64_t width = timed.result.ndim() == 2 ? timed.result.shape()[1] : count;
  require_right(
      timed.result.to_vector<float>(),
      [&](std::uint64_t i) { return work.expected(host_a, host_b, {i / width, i % width}); },
      work.is_sampled ? (count / checked_elements) | 1 : 1);
  return timed.measurement;
}

}  // namespace

std::vector<Row> shape_rows(Backend backend, const Sizes& sizes) {
  Target target{.speed = 0.8};
  if (backend == Backend::cuda)
    target.rivals = {"torch.compile", "PyTorch eager", "jax.jit", "CuPy"};
  if (backend == Backend::cpu) target.rivals = {"NumPy", "jax.jit", "torch.compile"};
  if (target.rivals.empty()) target = {};

  std::vector<Row> rows;
  const auto row = [&](const Work& work, Extent a, std::optional<Extent> b = {}) {
    rows.push_back({.name = formatted("shape {}, {}{}", work.text, a.text(),
                                      b && b->text() != a.text() ? " and " + b->text() : ""),
                    .work = formatted("shape:{}:{}:{}", work.id, a.text(), b.value_or(a).text()),
                    .target = target,
                    .measure = [&work, a, b](Workload& workload) {
                      return measure(workload, work, a, b.value_or(a));
                    }});
  };
  const auto side = static_cast<std::int64_t>(sizes.side / 2);
  const auto rows_of = [&](std::int64_t length) { return Extent{side * side / length, length}; };
  const Extent square{side, side}, odd{side - 1, side + 1};
  const Extent tall = rows_of(3), wide{3, tall.rows};

  row(difference, odd);
  row(stepped, square);
  row(add, odd, Extent{1, odd.columns});
  row(add, tall, Extent{tall.rows, 1});
  row(add, {odd.rows, 1}, Extent{1, odd.columns});
  row(add_turned, square);
  row(add_turned, odd, Extent{odd.columns, odd.rows});
  row(sum_turned, square);
  for (const Extent extent : {square, odd, tall, wide}) row(turned, extent);
  for (const Extent extent : {tall, rows_of(33), rows_of(1001), wide}) row(row_sums, extent);
  for (const Extent extent : {tall, odd, wide}) row(column_sums, extent);
  row(row_argmax, rows_of(10));
  for (const int length : {10, 1001}) row(row_softmax, rows_of(length));
  row(row_cumsum, rows_of(33));
  row(row_sort, rows_of(100));
  for (const std::int64_t count : {10'000, 100'000, 1'000'000}) {
    if (count > 4 * side * side) break;
    for (const Work* work : {&chain, &total, &row_cumsum, &row_sort}) row(*work, {1, count});
    row(column_sums, {count / 100, 100});
  }
  return rows;
}

}  // namespace weft::benchmark
