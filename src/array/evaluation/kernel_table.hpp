#pragma once

#include <vector>

#include "array/codegen/source.hpp"
#include "weft/device.hpp"

namespace weft::arrays {

/// The kernel for `spec` on `device`. Its source is generated only the first time. The caller
/// holds `lock_graph`.
Kernel find_kernel(const Device& device, const KernelSpec& spec, const Parameters& parameters);

/// The sources of the kernels in the table, for tools and tests that compile them otherwise.
std::vector<KernelSource> known_sources(const Device& device);

}  // namespace weft::arrays
