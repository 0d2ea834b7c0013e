#pragma once

#include "compiler/emit/spirv/code.hpp"

namespace weft::spirv {

/// Declares the image type for a texture, with the capabilities that it takes.
Id declare_image(Encoder& encoder, TypeTable& types, const TextureInfo& texture);

/// The format that SPIR-V names so; `none` for `Unknown`, and for one that Weft does not have.
TexelFormat texel_format_of(spv::ImageFormat format);

/// Writes an operation on a texture. Among `operands`, those for handles have been loaded.
Id write_texture(Code& code, const ir::Node& node, const Words& operands);

/// Writes `dpdx` or one of its kin.
Id write_derivative(Code& code, const ir::Node& node, Id operand);

}  // namespace weft::spirv
