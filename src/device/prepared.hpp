#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "device/foreign_kernel.hpp"
#include "weft/shader.hpp"

// Kernels that are compiled with the program, in the form in which a back end runs them.

namespace weft::detail {

struct PreparedKernel {
  std::string profile;
  std::string bytes;
};

/// One kernel in WGSL or ZSL for each kind of device that `target` covers: "spirv", "cuda", or an
/// architecture such as "sm_90". None if the best code for it depends on more than that kind.
std::vector<PreparedKernel> prepare_kernel(const Source& source, const KernelOptions& options,
                                           std::string_view target);

/// The first of `shader`'s prepared forms of `options.entry` that the device takes.
std::optional<FreshKernel> load_prepared(DeviceState& device, const Shader& shader,
                                         const Source& source, const KernelOptions& options);

}  // namespace weft::detail
