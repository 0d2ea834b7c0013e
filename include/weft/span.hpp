#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/external.hpp"

// Arrays and contiguous host memory. `Array`'s constructors copy from a span or a vector, and
// `Array::to_vector` copies to a new one.

namespace weft {

/// Describes host memory of `T`, which is read-only if `T` is const.
template <ArrayElement T>
ExternalMemory host_memory(T* data, Shape shape, std::vector<std::int64_t> strides = {}) {
  ExternalMemory memory;
  memory.data = const_cast<std::remove_const_t<T>*>(data);
  memory.dtype = dtype_of<T>();
  memory.shape = std::move(shape);
  memory.strides = std::move(strides);
  memory.read_only = std::is_const_v<T>;
  return memory;
}

/// An array of one axis that is the memory of `values`, which must outlive it. See `import_memory`.
template <ArrayElement T, std::size_t N>
Array share(std::span<T, N> values, const Sharing& sharing = {}) {
  return import_memory(host_memory(values.data(), {std::ssize(values)}), sharing);
}

/// Waits, and copies the elements in C order to as many `values`, converted as `astype` does.
template <ArrayElement T, std::size_t N>
  requires(!std::is_const_v<T>)
void copy_to(const Array& array, std::span<T, N> values) {
  const bool fits = array.size() == std::ssize(values);
  copy_to_host(array, host_memory(values.data(), fits ? array.shape() : Shape{std::ssize(values)}));
}

}  // namespace weft
