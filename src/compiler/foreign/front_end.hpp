#pragma once

#include <string>

#include "compiler/foreign/tools.hpp"
#include "weft/compile.hpp"

// Sources that do not go through Weft's IR. Each takes what `whole_source` gave.

namespace weft::foreign {

/// Valid SPIR-V with no specialization constants, and what one of its entry points takes.
struct Module {
  Words words;
  Reflection reflection;
};

/// The module of a GLSL or SPIR-V source, with the entry point and overrides of `options`.
Module load_module(const Source& source, Language language, const KernelOptions& options);

/// As `inspect_source`. A CUDA source is only searched for its kernels.
SourceInfo inspect(const Source& source, Language language, const KernelOptions& options);

/// As `reflect_source`.
Reflection reflect(const Source& source, Language language, const KernelOptions& options);

/// As `compile_source`. Specialization constants stay, with the overrides as their defaults.
std::string compile(const Source& source, Language language, Target target,
                    const KernelOptions& options);

}  // namespace weft::foreign
