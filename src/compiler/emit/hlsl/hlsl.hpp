#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/embedded.hpp"
#include "compiler/ir/module.hpp"

namespace weft::emit {

/// The invocations in a subgroup, which is made of barriers and workgroup memory.
constexpr std::uint32_t hlsl_subgroup_size = 32;
/// The most `groupshared` memory that Direct3D allows.
constexpr std::uint64_t hlsl_workgroup_bytes = 32 << 10;

/// How to compile a kernel, and how its arguments arrive.
struct HlslOptions {
  /// Whether the arguments are as `HlslArgument` describes. If not, each binding has the register
  /// of its `@binding` in the space of its `@group`, and the math functions are HLSL's own.
  bool root_descriptors = false;
  bool split_grid = false;             ///< As `passes::lower` takes it.
  std::vector<std::string> unchecked;  ///< As `passes::lower` takes it.
  bool fast_math = false;
  /// Whether a binding that is written may share its resource with another binding.
  bool aliased = false;
  /// For each binding, whether a uniform or immediate is in a buffer rather than passed by value.
  /// Entries that are missing count as false.
  std::vector<bool> in_buffer;
  /// Whether the device's `mad` may round twice, and its compiler take `x - x` for 0, as
  /// llvmpipe's.
  bool is_software = false;
};

/// How one binding reaches a kernel with root descriptors. The constant buffer b0 is an array of
/// 16-byte slots, the first of which has the size of the grid and then a zero.
struct HlslArgument {
  enum class Kind : std::uint8_t {
    value,       ///< Its bytes start at its slot.
    read_only,   ///< The next of the registers t0, t1 and so on.
    read_write,  ///< The next of the registers u0, u1 and so on.
  };

  Kind kind = Kind::value;
  /// A buffer's slot has two u32: the bytes to skip after the descriptor's address, and the length
  /// of any runtime-sized array.
  std::uint32_t slot = 0;
};

/// HLSL for shader model 5.1 and later. Compile it with /Gis, unless `fast_math` was asked for.
struct HlslSource {
  std::string text;
  std::string entry;                    ///< The name of the entry point.
  std::vector<HlslArgument> arguments;  ///< One for each binding, with `root_descriptors`.
  std::uint32_t slots = 0;              ///< In b0, with `root_descriptors`.
};

/// Lowers and prints a compute module as a front end made it.
HlslSource hlsl(ir::Module& module, const HlslOptions& options = {});

/// The files in prelude/.
std::span<const EmbeddedFile> hlsl_prelude_files();

}  // namespace weft::emit
