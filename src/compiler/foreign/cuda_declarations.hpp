#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace weft::foreign {

/// The override that gives a CUDA kernel's `extern __shared__` array its size.
constexpr std::string_view shared_bytes_override = "shared_bytes";

/// A `__global__` function, as its text declares it.
struct CudaKernel {
  std::string name;                     ///< With its namespaces.
  std::vector<std::string> parameters;  ///< The names; wrong or empty for those that have none.
};

/// The kernels that a source and its includes define, found without a preprocessor.
std::vector<CudaKernel> find_cuda_kernels(const Source& source);

}  // namespace weft::foreign
