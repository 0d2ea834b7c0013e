#pragma once

#include <string_view>

#include "weft/executor_config.hpp"

namespace weft::jobs {

/// A batch's kernel, as `shader_cache` and `shader_optimization` ask.
Kernel build_kernel(const Device& device, std::string_view source, KernelOptions options,
                    const ExecutorConfig& config);

}  // namespace weft::jobs
