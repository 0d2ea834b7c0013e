#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace weft::interpreter {

/// A valid WGSL kernel that ends, has no data race, and gives the same result on every device. It
/// computes with integers of all widths, and often indexes out of bounds.
struct RandomKernel {
  std::string source;  ///< Has the bindings `src` and `dst`, in that order, both `array<u32>`.
  std::uint32_t groups = 1;
  std::vector<std::uint32_t> src;
  std::size_t dst_size = 0;  ///< `dst` starts as this many zeros.
};

/// A brief kernel is made of the same parts as a full one, but has fewer, and compiles sooner.
enum class KernelLength : std::uint8_t { brief, full };

/// The same kernel for one seed on every host.
RandomKernel random_kernel(std::uint32_t seed, KernelLength length);

}  // namespace weft::interpreter
