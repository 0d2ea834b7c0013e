// The functions of weft/searching.hpp that sort first.

#include "array/graph/types.hpp"
#include "array/graph/view.hpp"
#include "weft/indexing.hpp"
#include "weft/manipulation.hpp"
#include "weft/searching.hpp"
#include "weft/sort.hpp"
#include "weft/statistics.hpp"

namespace weft {

using namespace arrays;

namespace {

Array flattened(std::string_view name, const Array& x) {
  view_of(name, x);
  return reshape(x, {-1});
}

// For indices that are known to be in range.
Array at(const Array& x, const Array& indices) {
  return take(x, indices, {.mode = IndexMode::clip});
}

// Whether each element of a sorted vector differs from the one before it.
Array starts_run(const Array& sorted, bool equal_nan) {
  if (sorted.size() == 0) return zeros({0}, DType::boolean);
  const Array before = sorted[Slice{0, -1}];
  const Array differs = sorted[Slice{1}] != before;
  return concatenate({ones({1}, DType::boolean), equal_nan ? differs && !isnan(before) : differs});
}

}  // namespace

Array isin(const Array& x, const Array& set) {
  const Shape& shape = view_of("isin", x).shape;
  const Array sorted = sort(flattened("isin", set));
  for (const DType type : {x.dtype(), set.dtype()}) refuse_complex("isin", type);
  if (sorted.size() == 0) return zeros(shape, DType::boolean);
  return at(sorted, searchsorted(sorted, x)) == x;
}

Unique unique_all(const Array& x, bool equal_nan) {
  const Array flat = flattened("unique", x).eval();
  const Array sorted = sort(flat);
  const Array starts = flatnonzero(starts_run(sorted, equal_nan));
  const Array order = argsort(flat);
  // An element belongs to the last run that starts no later than its own place in the order.
  const Array inverse = searchsorted(starts, argsort(order), Side::right) - 1;
  return {.values = at(sorted, starts),
          .indices = at(order, starts),
          .inverse_indices = reshape(inverse, x.shape()),
          .counts = diff(concatenate({starts, full({1}, x.size(), DType::i64)}))};
}

Array unique_values(const Array& x, bool equal_nan) {
  const Array sorted = sort(flattened("unique", x));
  return extract(starts_run(sorted, equal_nan), sorted);
}

}  // namespace weft
