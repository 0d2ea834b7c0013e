#pragma once

#include <string>

#include "backends/cpu/target.hpp"

// LLVM, whose library is opened only when a kernel is not in the cache.

namespace weft::cpu {

/// Whether this build can use LLVM at all.
bool is_built_with_llvm();

/// Whether LLVM's library is there. It is opened only if it is not where the build found it.
bool has_llvm();

/// Opens the library, or throws an `unsupported` error that says why it cannot.
void require_llvm();

/// An ELF object for a module in LLVM's textual IR. It is an `unsupported` error if LLVM is absent.
/// Any thread may call it at any time.
std::string compile_object(const std::string& text, const Target& target);

}  // namespace weft::cpu
