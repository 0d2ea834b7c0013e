#pragma once

#include <future>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "array/codegen/prelude.hpp"
#include "array/codegen/source.hpp"
#include "array/graph/primitive.hpp"
#include "weft/device.hpp"

namespace weft::arrays {

/// The kernel for `spec` on `device`. Its source is generated only the first time. The caller
/// holds `lock_graph`.
Kernel find_kernel(const Device& device, const KernelSpec& spec, const Parameters& parameters);

/// The inset for `spec`, without its arguments. `name` is that of its function, and with "_" starts
/// all its other names. The caller holds `lock_graph`.
Inset find_inset(const KernelSpec& spec, const Parameters& parameters, const std::string& name);

/// The kernel made of `prelude`, which declares its types and tuning constants, followed by `files`
/// of kernels/. `name` shows in profiles, and `unchecked` is as in `KernelOptions`. The caller
/// holds `lock_graph`.
Kernel library_kernel(const Device& device, std::string_view name, const Prelude& prelude,
                      std::initializer_list<std::string_view> files, std::string_view entry = {},
                      std::initializer_list<std::string_view> unchecked = {});

/// Starts to compile the kernel for `spec` on another thread, unless it is known, so that the two
/// stages of a reduction cost the time of one. If it is known, the result is not valid. An error is
/// left for `find_kernel` to meet again.
std::future<void> compile_ahead(const Device& device, const KernelSpec& spec,
                                const Parameters& parameters);

/// The sources of the kernels in the table, for tools and tests that compile them otherwise.
std::vector<KernelSource> known_sources(const Device& device);

}  // namespace weft::arrays
