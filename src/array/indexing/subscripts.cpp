// NumPy's subscripts with arrays in them.

#include <algorithm>
#include <utility>

#include "array/graph/elementwise.hpp"
#include "array/graph/view.hpp"
#include "array/indexing/selection.hpp"
#include "base/misuse.hpp"
#include "weft/searching.hpp"

namespace weft {

using namespace arrays;

namespace {

constexpr std::string_view name = "index";

template <class T>
bool holds(const Selector& selector) {
  const Index* index = std::get_if<Index>(&selector);
  return index != nullptr && std::holds_alternative<T>(detail::ArrayAccess::item(*index));
}

bool is_mask(const Selector& selector) {
  const Array* array = std::get_if<Array>(&selector);
  return array != nullptr && view_of(name, *array).storage->dtype == DType::boolean;
}

// The number of axes of the array that a selector other than an ellipsis uses up.
std::size_t width_of(const Selector& selector) {
  if (is_mask(selector)) return std::get<Array>(selector).shape().size();
  return holds<NewAxis>(selector) || holds<Ellipsis>(selector) ? 0 : 1;
}

// The view that is left when each array gives way to whole axes.
Array basic_view(const Array& x, const std::vector<Selector>& selectors) {
  std::vector<Index> indices;
  for (const Selector& selector : selectors) {
    if (const Index* index = std::get_if<Index>(&selector)) {
      indices.push_back(*index);
    } else if (width_of(selector) == 0) {
      indices.emplace_back(new_axis);
    } else {
      indices.insert(indices.end(), width_of(selector), Slice{});
    }
  }
  return x.subscript(indices);
}

void require_fit(const Array& mask, const Shape& shape, std::size_t axis) {
  if (std::ranges::equal(mask.shape(), std::span(shape).subspan(axis, mask.ndim()))) return;
  fail(Misuse::index, "{}: a mask of shape {} does not match shape {} from axis {}", name,
       text_of(mask.shape()), text_of(shape), axis);
}

Selection select(const Array& x, const std::vector<Selector>& selectors) {
  Selection selection{.base = basic_view(x, selectors), .distinct = true};
  std::size_t unnamed = x.shape().size();
  for (const Selector& selector : selectors) unnamed -= width_of(selector);
  std::size_t own_axis = 0, axis = 0;  // Of `x`, and of the base.
  int groups = 0;                      // Of neighbouring arrays and integers.
  bool in_group = false;
  for (const Selector& selector : selectors) {
    const Array* array = std::get_if<Array>(&selector);
    const bool picks = array != nullptr || holds<std::int64_t>(selector);
    if (picks && !in_group) selection.place = ++groups == 1 ? axis : 0;
    in_group = picks;
    if (is_mask(selector)) {
      require_fit(*array, x.shape(), own_axis);
      for (Array& indices : nonzero(array->ndim() > 0 ? *array : reshape(*array, {1}))) {
        selection.picks.push_back({axis++, std::move(indices)});
      }
    } else if (array != nullptr) {
      selection.picks.push_back({axis++, checked_indices(name, *array, x.shape(), own_axis)});
      selection.distinct = false;
    } else if (holds<Ellipsis>(selector)) {
      axis += unnamed;
      own_axis += unnamed;
    } else if (!picks) {
      ++axis;
    }
    own_axis += width_of(selector);
  }
  if (selection.picks.empty()) selection.place = 0;
  return selection;
}

// The one selector, if it is a mask for each element of `x`.
const Array* whole_mask(const Array& x, const std::vector<Selector>& selectors) {
  if (selectors.size() != 1 || !is_mask(selectors[0])) return nullptr;
  const Array& mask = std::get<Array>(selectors[0]);
  return mask.shape() == view_of(name, x).shape ? &mask : nullptr;
}

}  // namespace

Array take_at(const Array& x, const std::vector<Selector>& selectors) {
  if (const Array* mask = whole_mask(x, selectors)) return extract(*mask, x);
  const Selection selection = select(x, selectors);
  return selection.picks.empty() ? selection.base : read(name, selection);
}

void put_at(const Array& x, const std::vector<Selector>& selectors, const Operand& values) {
  // One number under a mask needs no count of the mask, and so no wait.
  if (const Array* mask = whole_mask(x, selectors); mask != nullptr && values.number()) {
    return x.assign(where(*mask, constant("assign", {}, *values.number(), x.dtype()), x));
  }
  const Selection selection = select(x, selectors);
  if (selection.picks.empty()) return selection.base.assign(values);
  write("assign", selection, values);
}

void add_at(const Array& x, const std::vector<Selector>& selectors, const Operand& values) {
  accumulate("add_at", select(x, selectors), values);
}

}  // namespace weft
