#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace weft::ir {
class Module;
}  // namespace weft::ir

namespace weft::hal {

/// The size class of a dispatch. Each class of a kernel is compiled when it is first needed.
struct Variant {
  /// Uniforms from this binding on are always in buffers.
  static constexpr std::size_t mask_bits = 64;

  bool long_arrays = false;  ///< A runtime-sized array has 2^31 elements or more.
  bool split_grid = false;   ///< The grid takes several dispatches.
  bool aliased = false;      ///< A binding that is written overlaps another.
  /// A bit for each uniform or immediate binding that is in a buffer.
  std::uint64_t buffer_mask = 0;

  bool operator==(const Variant&) const = default;
  /// Whether the uniform or immediate that is binding number `index` is in a buffer.
  bool in_buffer(std::size_t index) const;
  /// That for each binding of `module`, as the emitters take it.
  std::vector<bool> in_buffers(const ir::Module& module) const;
};

/// How to compile a module.
struct ProgramOptions {
  Variant variant;
  std::vector<std::string> unchecked;  ///< Variables that get no bounds checks.
  bool fast_math = false;
};

/// A kernel that a device can run.
class Program {
 public:
  virtual ~Program() = default;
};

}  // namespace weft::hal
