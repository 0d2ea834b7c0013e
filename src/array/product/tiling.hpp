#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "array/product/product.hpp"

namespace weft::arrays {

/// One of Weft's product kernels, with the sizes that it works in.
struct Tiling {
  /// Each is the file of that name in kernels/product/.
  enum class Method : std::uint8_t { tiles, panels, subgroups, workgroups };

  Method method = Method::tiles;
  int rows = 0;  ///< Of a workgroup's tile.
  int columns = 0;
  int depth = 1;      ///< Of the slices that pass through workgroup memory.
  int part_rows = 0;  ///< Of what an invocation keeps; on subgroup matrices, a subgroup.
  int part_columns = 0;
  int stages = 2;  ///< The slices of each factor in workgroup memory; 1 needs 16-bit elements.
  int unit = 0;    ///< The side of a subgroup matrix.

  /// The method's name.
  std::string_view method_name() const;
  /// Such as "tiles 128x128x8/8x8/2".
  std::string name() const;
  /// The elements of `type` that it loads at once, and stores.
  int run(DType type) const;
};

/// The tilings that can do `product` on `device` and may be the fastest. The first suits small
/// products.
std::vector<Tiling> tilings_for(const AdapterInfo& device, const Product& product);

}  // namespace weft::arrays
