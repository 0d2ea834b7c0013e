#pragma once

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// For a target that has only buffers. Afterwards each texture is, in its place among the bindings,
/// a storage array of u32, and each sampler a uniform `SamplerWords`. Each texture then adds a
/// uniform `ViewWords` after all the other bindings (words.hpp has both).
///
/// If `strict`, a load or store of a texel that does not exist fails an assertion.
void lower_textures(ir::Module& module, bool strict = false);

}  // namespace weft::passes
