#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "weft/number.hpp"

namespace weft {

/// A value for one of a kernel's `override` declarations.
struct Override {
  std::string name;  ///< The override's name, or its `@id` in decimal.
  Number value;      ///< Converted to the declared type; an error if it does not fit.
};

/// A type for one of a kernel's `override alias` declarations.
struct TypeOverride {
  std::string name;  ///< The alias's name.
  std::string type;  ///< As WGSL spells it, such as "f16" or "vec4<u32>".
};

/// The text of a module that a kernel can import.
struct ModuleSource {
  std::string path;  ///< As an import spells it, such as "package::util" or "noise::perlin".
  std::string text;
};

/// What a kernel's source is written in.
enum class Language : std::uint8_t {
  automatic,  ///< By the extension of `KernelOptions::file`; WGSL if that says nothing.
  wgsl,       ///< `.wgsl`: for every device.
  zsl,        ///< `.zsl`: for every device.
  glsl,       ///< `.comp`, `.vert`, `.frag` or `.glsl`: for Vulkan.
  spirv,      ///< `.spv`, or any bytes that start as SPIR-V does: for Vulkan.
  cuda,       ///< `.cu`: for CUDA.
};

/// How to make a kernel from source text.
struct KernelOptions {
  std::string entry;                   ///< The entry point; may be empty if there is only one.
  std::vector<Override> overrides;     ///< Values for `override` declarations.
  std::string file = "kernel.wgsl";    ///< The source's name in messages and profilers.
  std::vector<std::string> unchecked;  ///< Variables whose indices are trusted to be in bounds.
  bool fast_math = false;              ///< Allows approximate division, roots and functions.
  std::vector<TypeOverride> types;     ///< Types for `override alias` declarations.
  std::vector<ModuleSource> modules;   ///< Found by imports before the files beside `file` are.
  Language language = Language::automatic;
  std::vector<std::string> defines;  ///< Macros for GLSL and CUDA: "NAME" or "NAME=VALUE".
  /// The threads in a block of a CUDA source; zeros for its `__launch_bounds__`, or else 256.
  std::array<std::uint32_t, 3> block_size{};
};

}  // namespace weft
