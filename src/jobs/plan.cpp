#include "jobs/plan.hpp"

#include <algorithm>
#include <numeric>

#include "base/threads.hpp"

namespace weft::jobs {
namespace {

constexpr std::uint64_t block = 256;
/// More than any device holds, and little enough that sums do not overflow.
constexpr std::uint64_t most_item_bytes = std::uint64_t{1} << 40;

}  // namespace

Plan::Plan(const JobBase& job, BatchSpan items) : job_(job), items_(items) {
  if (items.count > 0 && job.uniform()) {
    each_ = weight(items.first);
    return;
  }
  marks_.resize(items.count / block + 1);
  parallel_for(marks_.size() - 1, 256, [&](std::uint64_t first, std::uint64_t end) {
    for (; first < end; ++first) {
      const std::uint64_t start = items.first + first * block;
      std::uint64_t sum = 0;
      for (std::uint64_t i = 0; i < block; ++i) sum += weight(start + i);
      marks_[first + 1] = sum;
    }
  });
  std::partial_sum(marks_.begin(), marks_.end(), marks_.begin());
}

std::uint64_t Plan::weight(std::uint64_t index) const {
  const auto [in, out] = job_.item_bytes(index);
  return std::max<std::uint64_t>(1, std::min(in, most_item_bytes) + std::min(out, most_item_bytes));
}

std::uint64_t Plan::bytes_before(std::uint64_t index) const {
  const std::uint64_t count = index - items_.first;
  if (each_ != 0) return count * each_;
  std::uint64_t sum = marks_[count / block];
  for (std::uint64_t at = index - count % block; at < index; ++at) sum += weight(at);
  return sum;
}

BatchSpan Plan::cut(BatchSpan span, std::uint64_t most_bytes, std::uint64_t most_items) const {
  const std::uint64_t longest = std::min(span.count, most_items);
  if (each_ != 0) {
    std::uint64_t count = most_bytes / each_;
    // Whole cache lines and workgroups, where that costs little.
    if (count >= 4 * block) count -= count % block;
    return {span.first, std::clamp<std::uint64_t>(count, 1, longest)};
  }
  const std::uint64_t before = bytes_before(span.first);
  const std::uint64_t limit = before + std::min(most_bytes, ~before);
  const auto mark = std::ranges::upper_bound(marks_, limit) - 1;
  std::uint64_t end = items_.first + (mark - marks_.begin()) * block;
  for (std::uint64_t sum = *mark; end < span.end() && (sum += weight(end)) <= limit;) ++end;
  return {span.first, std::clamp<std::uint64_t>(end - span.first, 1, longest)};
}

}  // namespace weft::jobs
