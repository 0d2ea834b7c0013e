#pragma once

#include <optional>

#include "array/product/tiling.hpp"

namespace weft::arrays {

/// How to do a product.
struct Choice {
  Tiling tiling;  ///< The fastest of Weft's own.
  bool blas_is_faster = false;
  /// Whether it still is, with a pass over the results that Weft's kernel would have fused.
  bool blas_and_pass_are_faster = false;
};

/// The choice for products like this one. The first large one of its class is timed in every way,
/// which waits for the device, and the times are kept in memory and in the cache's folder.
Choice choose_product(const Device& device, const Product& product);

/// Makes `choose_product` give `choice` for everything, or its own again.
void force_product_choice(const std::optional<Choice>& choice);

}  // namespace weft::arrays
