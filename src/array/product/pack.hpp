#pragma once

#include "array/product/product.hpp"

namespace weft::arrays {

/// The elements in a factor's buffer, which bounds every position in it.
std::int64_t extent_of(const Factor& factor, DType type);

/// A dense copy of `factor`, which is contiguous along whichever axis was nearer to it. Each line
/// is padded to a multiple of `run` with the semiring's zero.
Factor pack_lines(const Device& device, const Product& product, const Factor& factor, int run);

/// A copy of `factor` in panels: each holds `width` of its rows or columns, one depth after
/// another. Only the result's batch strides mean anything.
Factor pack_panels(const Device& device, const Product& product, const Factor& factor, int width);

}  // namespace weft::arrays
