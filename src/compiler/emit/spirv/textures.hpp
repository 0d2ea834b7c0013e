#pragma once

#include "compiler/emit/spirv/code.hpp"

namespace weft::spirv {

/// Declares the image type for a texture, with the capabilities that it takes.
Id declare_image(Encoder& encoder, TypeTable& types, const TextureInfo& texture);

/// Writes an operation on a texture. Among `operands`, those for handles have been loaded.
Id write_texture(Code& code, const ir::Node& node, const Words& operands);

/// Writes `dpdx` or one of its kin.
Id write_derivative(Code& code, const ir::Node& node, Id operand);

}  // namespace weft::spirv
