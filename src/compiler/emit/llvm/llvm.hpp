#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/module.hpp"

// Kernels as LLVM's textual IR, with invocations as the lanes of vectors. docs/cpu.md describes the
// method. The module defines one function:
//
//   void weft_main(const Binding* bindings, std::byte* scratch, const uint32_t groups[3],
//                  uint32_t first_x, uint32_t end_x, uint32_t y, uint32_t z);
//
// It runs those workgroups of one row of the grid, of which there is at least one. A `Binding` is
// an address and then the 64-bit length of the variable's runtime-sized array.

namespace weft::emit {

/// The processor that code is for.
struct VectorTarget {
  std::string attributes;   ///< Of each function, such as `"target-cpu"="x86-64-v3"`.
  std::uint32_t lanes = 4;  ///< The f32 in one register, which is also the size of a subgroup.
  bool gathers = false;     ///< Whether it has gathers, and masked loads and stores, of 32 bits up.
  bool mask_registers = false;  ///< Whether it has those, with scatters and narrow masked accesses.
  bool converts_halves = false;  ///< Whether it converts between f16 and f32.
  bool fuses = false;            ///< Whether it has a fused multiply-add.
};

/// How to emit a module.
struct LlvmOptions {
  VectorTarget target;
  bool long_arrays = false;  ///< As in `passes::LowerOptions`.
  bool aliased = false;      ///< Whether a binding that is written may overlap another.
  bool fast_math = false;
  std::vector<std::string> unchecked;  ///< As in `passes::LowerOptions`.
};

/// A kernel, and what it takes to run it.
struct LlvmSource {
  std::string text;
  std::uint64_t scratch_bytes = 0;  ///< For each thread, aligned to 64 and with any contents.
  /// The instructions that one workgroup runs at most, or 0 if it has loops.
  std::uint64_t group_cost = 0;
};

/// Lowers and translates a module as a front end made it. It is an `unsupported` error if the
/// module is too large, or has operations that are not for vectors; the module then still means
/// what it did.
LlvmSource llvm(ir::Module& module, const LlvmOptions& options);

}  // namespace weft::emit
