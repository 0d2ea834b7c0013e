#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"

namespace weft::emit {

/// The invocations in a subgroup, which are consecutive. HIP has as many, or twice that.
constexpr std::uint32_t cuda_warp_size = 32;

/// How a kernel's arguments arrive.
struct CudaOptions {
  /// Must be what the module was lowered with.
  bool long_arrays = false;
  /// Whether a binding that is written may overlap another binding.
  bool aliased = false;
  /// For each binding, whether a uniform or immediate is in a buffer rather than passed by value.
  /// Entries that are missing count as false.
  std::vector<bool> in_buffer;
  /// Whether to write HIP for AMD's GPUs. Its text serves subgroups of 32 and of 64, unless the
  /// module was lowered for one of them. No tiles may be left.
  bool hip = false;
};

/// CUDA or HIP C++ that needs no header. The kernel's parameters follow the bindings in order: a
/// value as its bytes, a buffer as a pointer, and after the pointer of one that ends in a
/// runtime-sized array, that array's length in elements (u64 with `long_arrays`, otherwise u32).
struct CudaSource {
  std::string text;
  std::string entry;  ///< The name of the `extern "C"` kernel.
  /// The dynamic shared memory to launch with; 0 when workgroup memory is small enough to be
  /// static.
  std::uint64_t dynamic_shared_bytes = 0;
};

/// Prints a module that has been through `passes::lower`.
CudaSource cuda(const ir::Module& module, const CudaOptions& options = {});

}  // namespace weft::emit
