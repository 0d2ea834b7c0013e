#include <algorithm>

#include "base/format.hpp"
#include "cli/bench/array_timing.hpp"
#include "cli/bench/row.hpp"
#include "cli/bench/workload.hpp"
#include "weft/searching.hpp"
#include "weft/statistics.hpp"

namespace weft::benchmark {
namespace {

using Floats = std::span<const float>;

Measurement measure_softmax(Workload& workload, std::int64_t rows, std::int64_t length) {
  const Array a(workload.a().buffer, Shape{rows, length});
  const auto [measurement, result] = time_array(workload, [&] { return softmax(a, 1); });
  const Floats values = workload.a().host;
  constexpr std::uint64_t step = 100'003;
  const auto expected = [&](std::uint64_t i) {
    return expected_softmax(values.subspan(i - i % length, length), i % length);
  };
  require_right(result.to_vector<float>(), expected, std::min<std::uint64_t>(step, rows + 1));
  return measurement;
}

Measurement measure_argmax(Workload& workload) {
  const Array a(workload.a().buffer);
  const auto [measurement, result] = time_array(workload, [&] { return argmax(a); });
  const Floats values = workload.a().host;
  const auto found = result.item<std::int64_t>();
  if (found != std::ranges::max_element(values) - values.begin()) {
    fail(ErrorCode::internal, "wrong result: element {} is not the first greatest", found);
  }
  return measurement;
}

Measurement measure_histogram(Workload& workload) {
  constexpr int bins = 256;
  const Array a(workload.a().buffer);
  const auto [measurement, result] =
      time_array(workload, [&] { return histogram(a, {.bins = bins, .range = {{-1, 1}}}).counts; });
  std::vector<std::int64_t> counts(bins);
  for (const double value : workload.a().host) ++counts[static_cast<int>((value + 1) * bins / 2)];
  if (result.to_vector<std::int64_t>() != counts) {
    fail(ErrorCode::internal, "wrong result: the counts differ");
  }
  return measurement;
}

}  // namespace

std::vector<Row> statistics_rows(const Sizes& sizes) {
  const std::uint64_t count = sizes.elements(), bytes = count * sizeof(float);
  const auto length = static_cast<std::int64_t>(sizes.side / 4);
  const auto rows = static_cast<std::int64_t>(sizes.side * 4);
  return {
      {formatted("statistics softmax {} x {}", rows, length),
       formatted("softmax:{}", sizes.side),
       2 * bytes,
       {.rivals = {"PyTorch eager"}, .speed = 1.4},
       [=](Workload& workload) { return measure_softmax(workload, rows, length); }},
      {"statistics argmax " + sizes.elements_text(),
       formatted("argmax:{}", count),
       bytes,
       {},
       measure_argmax},
      {"statistics histogram " + sizes.elements_text(), "", bytes, {}, measure_histogram},
  };
}

}  // namespace weft::benchmark
