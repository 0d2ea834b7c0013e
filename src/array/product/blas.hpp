#pragma once

#include "array/product/product.hpp"

// cuBLAS on CUDA, and OpenBLAS on the CPU.

namespace weft::arrays {

/// Whether the device's library is allowed and could do `product`. This loads nothing.
bool blas_could_do(const AdapterInfo& device, const Product& product);

/// Whether that library is installed and works. The first call loads it.
bool has_blas(const Device& device);

/// Queues the `given` product, for which both of the above hold.
void call_blas(const Device& device, const Product& given, const RawBuffer& output);

}  // namespace weft::arrays
