#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/embedded.hpp"
#include "compiler/ir/module.hpp"

namespace weft::emit {

/// How to compile a kernel, and how its arguments arrive.
struct OpenClOptions {
  bool long_arrays = false;            ///< As `passes::lower` takes it.
  bool split_grid = false;             ///< As `passes::lower` takes it.
  std::vector<std::string> unchecked;  ///< As `passes::lower` takes it.
  /// Whether a binding that is written may overlap another binding.
  bool aliased = false;
  /// For each binding, whether a uniform or immediate is in a buffer rather than passed by value.
  /// Entries that are missing count as false.
  std::vector<bool> in_buffer;
  /// Whether a u64 follows each buffer, with the bytes to skip in it.
  bool offsets = false;
  /// Whether math functions are Weft's own. OpenCL allows its own up to 16 ULP.
  bool portable_math = false;
  bool is_pocl = false;              ///< Whether to work around that driver's faults.
  std::uint32_t subgroup_size = 32;  ///< As `passes::emulate_subgroups` takes it.
};

/// OpenCL C 1.2. The kernel's parameters follow the bindings in order: a value as its bytes, a
/// buffer as a pointer and any offset, and after a buffer that ends in a runtime-sized array, that
/// array's length in elements (u64 with `long_arrays`, otherwise u32).
struct OpenClSource {
  std::string text;
  std::string entry;          ///< The name of the kernel.
  std::vector<bool> written;  ///< For each binding, whether the kernel may write it.
};

/// Lowers and prints a module as a front end made it.
OpenClSource opencl(ir::Module& module, const OpenClOptions& options = {});

/// The files in prelude/.
std::span<const EmbeddedFile> opencl_prelude_files();

}  // namespace weft::emit
