#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/foreign/tools.hpp"

namespace weft::foreign {

/// What glslang makes of a source.
struct CompiledGlsl {
  Words words;                        ///< SPIR-V 1.5 that has not been validated.
  std::vector<std::string> warnings;  ///< Located messages.
};

/// Whether this build of Weft can compile GLSL.
bool has_glslang();

/// Compiles a source that `with_includes` gave, and throws a located error at its first fault. The
/// stage is that of the file's extension or of `#pragma shader_stage(...)`, and otherwise compute.
CompiledGlsl compile_glsl(const Source& source, std::span<const std::string> defines);

}  // namespace weft::foreign
