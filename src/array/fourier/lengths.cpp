#include "array/fourier/lengths.hpp"

#include <algorithm>

namespace weft::arrays::fourier {
namespace {

// Each factor in turn goes to the shortest pass.
std::vector<std::int64_t> deal(const std::vector<std::int64_t>& factors, std::size_t passes) {
  std::vector<std::int64_t> lengths(passes, 1);
  for (const std::int64_t factor : factors) *std::ranges::min_element(lengths) *= factor;
  return lengths;
}

// Appends `count` radices of at most `most`, with the least first one that will do. A prime is a
// radix even if it is past `most_composite`.
bool find_radices(int points, int count, int most, int most_composite, std::vector<int>& radices) {
  if (count == 0) return points == 1;
  for (int radix = 2; radix <= std::min(most, points); ++radix) {
    if (points % radix != 0 || (radix > most_composite && factors_of(radix).size() > 1)) continue;
    radices.push_back(radix);
    if (find_radices(points / radix, count - 1, radix, most_composite, radices)) return true;
    radices.pop_back();
  }
  return false;
}

}  // namespace

std::vector<std::int64_t> factors_of(std::int64_t length) {
  constexpr std::int64_t greatest_tried = 1 << 16;
  std::vector<std::int64_t> factors;
  for (std::int64_t prime = 2; prime * prime <= length && prime <= greatest_tried; ++prime) {
    for (; length % prime == 0; length /= prime) factors.push_back(prime);
  }
  if (length > 1) factors.push_back(length);
  std::ranges::reverse(factors);
  return factors;
}

std::int64_t fast_length(std::int64_t length) {
  std::int64_t best = INT64_MAX;
  for (std::int64_t candidate : {1, 3, 5}) {
    while (candidate < length) candidate *= 2;
    best = std::min(best, candidate);
  }
  return best;
}

std::int64_t points_for(std::int64_t length, const Tuning& tuning) {
  const bool smooth = length == 1 || factors_of(length)[0] <= tuning.prime;
  return smooth ? length : fast_length(2 * length - 1);
}

std::vector<std::int64_t> pass_lengths(std::int64_t length, bool strided, const Tuning& tuning) {
  const std::int64_t most_strided = tuning.capacity / tuning.fewest_across;
  if (points_for(length, tuning) <= (strided ? most_strided : tuning.capacity)) return {length};
  const std::vector<std::int64_t> factors = factors_of(length);
  const std::int64_t greatest = points_for(factors[0], tuning);
  if (greatest > tuning.capacity) return {};
  const std::int64_t most = std::max<std::int64_t>(greatest, tuning.capacity / tuning.lines_across);
  for (std::size_t passes = 1;; ++passes) {
    std::vector<std::int64_t> lengths = deal(factors, passes);
    const auto fits = [&](std::int64_t each) { return points_for(each, tuning) <= most; };
    if (passes == factors.size() || std::ranges::all_of(lengths, fits)) return lengths;
  }
}

std::vector<int> radices_of(int points, int most_radix) {
  if (points == 1) return {1};
  const int most = std::max(most_radix, static_cast<int>(factors_of(points)[0]));
  std::vector<int> radices;
  for (int count = 1; !find_radices(points, count, most, most_radix, radices);) ++count;
  return radices;
}

}  // namespace weft::arrays::fourier
