#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/span.hpp"

// Arrays and mdspans of host memory: `std::mdspan`, or its reference implementation before C++23.

namespace weft {

/// An mdspan of plain elements in any strided layout.
template <class View>
concept Mdspan = ArrayElement<typename View::element_type> && View::is_always_strided() &&
                 std::same_as<typename View::data_handle_type, typename View::element_type*> &&
                 std::same_as<typename View::reference, typename View::element_type&>;

/// Describes the memory that `view` refers to.
template <Mdspan View>
ExternalMemory host_memory(const View& view) {
  Shape shape;
  std::vector<std::int64_t> strides;
  if constexpr (View::rank() > 0) {
    for (std::size_t axis = 0; axis < View::rank(); ++axis) {
      shape.push_back(static_cast<std::int64_t>(view.extent(axis)));
      strides.push_back(static_cast<std::int64_t>(view.stride(axis)));
    }
  }
  return host_memory(view.data_handle(), std::move(shape), std::move(strides));
}

/// A new array with a copy of the elements of `view`.
template <Mdspan View>
Array from_mdspan(const View& view) {
  return copy_from_host(host_memory(view));
}

/// An array that is the memory of `view`, which must outlive it. See `import_memory`.
template <Mdspan View>
Array share(const View& view, const Sharing& sharing = {}) {
  return import_memory(host_memory(view), sharing);
}

/// Waits, and copies `array` to a view of the same shape, converting as `astype` does.
template <Mdspan View>
  requires(!std::is_const_v<typename View::element_type>)
void copy_to(const Array& array, const View& view) {
  copy_to_host(array, host_memory(view));
}

}  // namespace weft
