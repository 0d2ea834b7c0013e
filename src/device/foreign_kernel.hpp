#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "device/device_state.hpp"
#include "device/disk_cache.hpp"
#include "device/names.hpp"
#include "device/signature.hpp"

// Kernels in GLSL, SPIR-V and CUDA, which go to their one back end without passing through the IR.

namespace weft::detail {

/// A program that did not come from the disk, and what is to be saved there.
struct FreshKernel {
  CachedKernel saved;
  std::unique_ptr<hal::Program> program;  ///< Null while the sizes of its tables are unknown.
};

/// Refuses a device whose back end does not take `language`.
void require_language(const AdapterInfo& adapter, const Source& source, Language language);

FreshKernel compile_foreign(DeviceState& device, const Source& source, const KernelOptions& options,
                            const std::optional<TableSizes>& tables, bool split_grid);

/// As `signature_of`. An immediate takes only a value, and buffers take no room.
std::vector<Parameter> foreign_signature(const Reflection& reflection);

/// Has NVRTC compile CUDA source, with no device, and throws a located error at its first fault.
void check_cuda_source(std::string_view text, const KernelOptions& options);

}  // namespace weft::detail
