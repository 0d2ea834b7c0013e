#pragma once

#include "array/product/tiling.hpp"

namespace weft::arrays {

/// Queues the `given` product on Weft's own kernels, after a copy of each factor that they cannot
/// read as it lies.
void run_product_kernels(const Device& device, const Product& given, const Tiling& tiling,
                         const RawBuffer& output, const Epilogue* epilogue = nullptr);

}  // namespace weft::arrays
