#pragma once

#include <Eigen/Core>
#include <type_traits>

#include "weft/span.hpp"

// Arrays and Eigen's dense types. Only this header needs Eigen. A type that is a vector at compile
// time has one axis, and any other has two.

namespace weft {

/// A matrix, array, map or block of Eigen's whose elements are in memory.
template <class Dense>
concept EigenMemory = std::is_base_of_v<Eigen::DenseBase<Dense>, Dense> &&
                      (static_cast<unsigned>(Dense::Flags) & Eigen::DirectAccessBit) != 0;

/// Describes the memory of `dense`.
template <class Dense>
  requires EigenMemory<std::remove_const_t<Dense>>
ExternalMemory host_memory(Dense& dense) {
  if constexpr (Dense::IsVectorAtCompileTime) {
    return host_memory(dense.data(), {dense.size()}, {dense.innerStride()});
  } else {
    return host_memory(dense.data(), {dense.rows(), dense.cols()},
                       {dense.rowStride(), dense.colStride()});
  }
}

/// A new array with the values of a matrix or of any dense expression.
template <class Derived>
Array from_eigen(const Eigen::DenseBase<Derived>& dense) {
  if constexpr (EigenMemory<Derived>) {
    return copy_from_host(host_memory(dense.derived()));
  } else {
    const typename Derived::PlainObject values = dense.derived();
    return copy_from_host(host_memory(values));
  }
}

/// An array that is the memory of `dense`, which must outlive it and keep its size. A temporary can
/// only be a map or a block. See `import_memory`.
template <class Given, class Dense = std::remove_cvref_t<Given>>
  requires EigenMemory<Dense> &&
           (std::is_reference_v<Given> || !std::is_base_of_v<Eigen::PlainObjectBase<Dense>, Dense>)
Array share(Given&& dense, const Sharing& sharing = {}) {
  return import_memory(host_memory(dense), sharing);
}

/// Waits, and gives `array` as a `Plain` such as `Eigen::MatrixXf`, converted as `astype` does.
template <class Plain>
Plain to_eigen(const Array& array) {
  Plain result;
  const Shape& shape = array.shape();
  const auto fits = [](Eigen::Index length, int fixed, int most) {
    return (fixed == Eigen::Dynamic || length == fixed) &&
           (most == Eigen::Dynamic || length <= most);
  };
  // A shape that does not fit is left for `copy_to_host` to refuse.
  if constexpr (Plain::IsVectorAtCompileTime) {
    if (shape.size() == 1 &&
        fits(shape[0], Plain::SizeAtCompileTime, Plain::MaxSizeAtCompileTime)) {
      result.resize(shape[0]);
    }
  } else if (shape.size() == 2 &&
             fits(shape[0], Plain::RowsAtCompileTime, Plain::MaxRowsAtCompileTime) &&
             fits(shape[1], Plain::ColsAtCompileTime, Plain::MaxColsAtCompileTime)) {
    result.resize(shape[0], shape[1]);
  }
  copy_to_host(array, host_memory(result));
  return result;
}

}  // namespace weft
