#pragma once

#include <span>

#include "base/embedded.hpp"
#include "compiler/ir/module.hpp"

// The library is the WGSL in this folder: each operation on a texture, in terms of a buffer.

namespace weft::textures {

/// The library's source files.
std::span<const EmbeddedFile> library_files();

/// The library for textures of one type, whose globals are `words` and then `view`. It lasts as
/// long as the process.
const ir::Module& library_for(const TextureInfo& texture);

}  // namespace weft::textures
