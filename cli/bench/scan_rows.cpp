#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "cli/bench/array_timing.hpp"
#include "cli/bench/row.hpp"
#include "cli/bench/workload.hpp"
#include "weft/scan.hpp"
#include "weft/segments.hpp"
#include "weft/sort.hpp"

namespace weft::benchmark {
namespace {

using Floats = std::span<const float>;

void require(bool holds, std::string_view otherwise, std::uint64_t index) {
  if (!holds) fail(ErrorCode::internal, "wrong result: element {} {}", index, otherwise);
}

Measurement measure_scan(Workload& workload) {
  const Array a(workload.a().buffer);
  const auto [measurement, result] = time_array(workload, [&] { return cumulative_sum(a); });
  const std::vector<float> sums = result.to_vector<float>();
  double sum = 0, magnitude = 0;
  for (std::uint64_t i = 0; i < sums.size(); ++i) {
    sum += workload.a().host[i];
    magnitude += std::abs(workload.a().host[i]);
    require(std::abs(sums[i] - sum) <= reduction_error * magnitude, "is not the sum so far", i);
  }
  return measurement;
}

Measurement measure_sort(Workload& workload, std::uint64_t count) {
  const Array a(workload.a().buffer.slice(0, count));
  const auto [measurement, result] = time_array(workload, [&] { return sort(a); });
  // Every value is a multiple of 2^-23, so the host can sort by counting.
  std::vector<std::uint32_t> counts(1 << 24);
  for (const float value : Floats(workload.a().host).first(count)) {
    ++counts[static_cast<std::size_t>((double{value} + 1) * 0x1p23)];
  }
  std::size_t next = 0, i = 0;
  for (const float value : result.to_vector<float>()) {
    while (counts[next] == 0) ++next;
    --counts[next];
    require(value == static_cast<double>(next) * 0x1p-23 - 1, "is out of place", i++);
  }
  return measurement;
}

Measurement measure_argsort(Workload& workload, std::uint64_t count) {
  const Array a(workload.a().buffer.slice(0, count));
  const auto [measurement, result] = time_array(workload, [&] { return argsort(a); });
  const std::vector<std::int64_t> order = result.to_vector<std::int64_t>();
  const Floats keys = workload.a().host;
  for (std::uint64_t i = 0; i < count; ++i) {
    require(static_cast<std::uint64_t>(order[i]) < count, "is no index", i);
    require(
        i == 0 || std::pair(keys[order[i - 1]], order[i - 1]) < std::pair(keys[order[i]], order[i]),
        "is out of place", i);
  }
  return measurement;
}

// Each call checks the offsets too, which waits for the device.
Measurement measure_segment_min(Workload& workload) {
  const Floats values = workload.a().host;
  std::vector<std::int32_t> offsets{0};
  for (std::size_t i = 0; offsets.back() < std::ssize(values); ++i) {
    const auto length = 1 + static_cast<std::int64_t>((double{values[i]} + 1) * 128);
    offsets.push_back(std::min<std::int64_t>(offsets.back() + length, std::ssize(values)));
  }
  const Array a(workload.a().buffer), bounds(workload.device.upload(offsets));
  const auto [measurement, result] =
      time_array(workload, [&] { return segment_reduce(a, bounds, SegmentOp::min); });
  require_right(result.to_vector<float>(), [&](std::uint64_t i) {
    return Expected{std::ranges::min(values.subspan(offsets[i], offsets[i + 1] - offsets[i]))};
  });
  return measurement;
}

}  // namespace

std::vector<Row> scan_rows(const Sizes& sizes) {
  const std::uint64_t count = sizes.elements(), bytes = count * sizeof(float), keys = count / 4;
  const auto cub = [](double speed, std::uint64_t temporary_bytes) {
    return Target{.rivals = {"CUB"}, .speed = speed, .temporary_bytes = temporary_bytes};
  };
  return {
      {"segmented min " + sizes.elements_text(), formatted("segment_min:{}", count), bytes,
       cub(5, bytes / 16), measure_segment_min},
      {"scan cumsum " + sizes.elements_text(), formatted("scan:{}", count), 2 * bytes,
       cub(0.95, bytes / 16), measure_scan},
      {formatted("sort 2^{}", std::countr_zero(keys)), formatted("sort:{}", keys), 0,
       cub(0.9, (keys + keys / 30) * sizeof(float)),
       [keys](Workload& workload) { return measure_sort(workload, keys); }},
      {formatted("argsort 2^{}", std::countr_zero(keys)),
       formatted("argsort:{}", keys),
       0,
       {},
       [keys](Workload& workload) { return measure_argsort(workload, keys); }},
  };
}

}  // namespace weft::benchmark
