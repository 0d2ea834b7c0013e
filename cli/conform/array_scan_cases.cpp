// Scans, sorts and segments. The terms are small whole numbers, so every sum is exact.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/conform/arrays.hpp"
#include "weft/scan.hpp"
#include "weft/sort.hpp"
#include "weft/sparse.hpp"

namespace weft::conformance {
namespace {

using Floats = std::vector<float>;

// Several of the largest tiles, and a part of one more.
constexpr std::int64_t count = 70'002;

Array terms_on(const Device& device) {
  return array_on(device, random_values(DType::f32, count, -9, 10, true, 1));
}

void running_sums(const Device& device) {
  const Array terms = terms_on(device);
  Floats flat = terms.to_vector<float>(), by_column = flat;
  std::partial_sum(flat.begin(), flat.end(), flat.begin());
  for (std::int64_t i = 3; i < count; ++i) by_column[i] += by_column[i - 3];
  require_same("sums", values_of(cumulative_sum(terms)), values_of(Array(flat)));
  require_same("column sums", values_of(cumulative_sum(reshape(terms, {-1, 3}), {.axis = 0})),
               values_of(Array(by_column)));
}

void stable_sort(const Device& device) {
  const Array keys = array_on(device, edge_values(DType::f32, count / 4, Edges::left, 2));
  Floats expected = keys.to_vector<float>();
  std::ranges::stable_sort(
      expected, [](float a, float b) { return a < b || (std::isnan(b) && !std::isnan(a)); });
  require_same("keys", values_of(sort(keys)), values_of(Array(expected)));
}

// Rows of 0, 1, 3, 7 entries and so on, of which the last take several workgroups.
void sparse_product(const Device& device) {
  const Array terms = terms_on(device);
  const Floats weights = terms.to_vector<float>();
  std::vector<std::int32_t> offsets{0}, columns(count);
  for (std::int64_t i = 0; i < count; ++i) columns[i] = static_cast<std::int32_t>(i * 7 % count);
  Floats sums, least;
  for (int length = 0; offsets.back() + length <= count; length = 2 * length + 1) {
    sums.push_back(0);
    least.push_back(INFINITY);
    for (int i = offsets.back(); i < offsets.back() + length; ++i) {
      sums.back() += weights[i] * weights[columns[i]];
      least.back() = std::min(least.back(), weights[i]);
    }
    offsets.push_back(offsets.back() + length);
  }
  const CsrMatrix matrix(terms, Array(columns), Array(offsets), count);
  require_same("products", values_of(csr_matvec(matrix, terms)), values_of(Array(sums)));
  require_same("minima", values_of(segment_reduce(terms, matrix.indptr(), SegmentOp::min)),
               values_of(Array(least)));
}

}  // namespace

void add_scan_cases(std::vector<Case>& cases) {
  cases.push_back({"array/running_sums", running_sums});
  cases.push_back({"array/stable_sort", stable_sort});
  cases.push_back({"array/segments_and_sparse_products", sparse_product});
}

}  // namespace weft::conformance
