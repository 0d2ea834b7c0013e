#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "weft/kernel_options.hpp"
#include "weft/reflection.hpp"

// The compiler by itself: none of this needs a device.

namespace weft {

/// What a valid source declares.
struct SourceInfo {
  std::vector<std::string> entries;           ///< The compute entry points.
  std::vector<std::string> overrides;         ///< The names of the `override` declarations.
  std::vector<std::string> warnings;          ///< Messages that start with `file:line:column:`.
  std::vector<std::string> vertex_entries;    ///< The `@vertex` entry points.
  std::vector<std::string> fragment_entries;  ///< The `@fragment` entry points.
  std::vector<std::string> types;             ///< The names of the `override alias` declarations.
  std::vector<std::string> imports;           ///< The files that its imports were read from.
};

/// Checks all of a WGSL source, and throws an error that points at its first fault.
SourceInfo check_source(std::string_view source, std::string_view file = "kernel.wgsl");

/// `check_source`, with the file name, modules, types and constants of `options`.
SourceInfo inspect_source(std::string_view source, const KernelOptions& options);

/// What one entry point takes and needs.
Reflection reflect_source(std::string_view source, const KernelOptions& options = {});

/// What `compile_source` can produce.
enum class Target : std::uint8_t {
  ir,      ///< Weft's IR after its passes, as text for people; the format may change.
  cuda,    ///< CUDA C++ that needs no header.
  spirv,   ///< The bytes of a SPIR-V 1.5 module for Vulkan 1.2, with descriptor bindings.
  hip,     ///< HIP C++ that needs no header.
  opencl,  ///< OpenCL C 1.2.
  msl,     ///< The Metal Shading Language.
  hlsl,    ///< HLSL for Direct3D 12.
};

/// One entry point as source or code for `target`.
std::string compile_source(std::string_view source, Target target,
                           const KernelOptions& options = {});

}  // namespace weft
