#pragma once

#include <cstdint>
#include <string>

#include "compiler/emit/c/scalars.hpp"

// Textures, samplers and derivatives, which take Metal's own vectors.

namespace weft::msl {

/// The name of Metal's own type for a scalar or a vector, such as "metal::float4".
std::string native_type(ir::Scalar scalar, std::uint32_t width);
/// `value`, a scalar or a vector of `type`, as Metal's own type.
std::string to_native(const ir::Type& type, const std::string& value);
/// The other way round.
std::string from_native(const ir::Type& type, const std::string& value);

/// The name of a texture type, a sampler type, or a binding array of one of those.
std::string handle_type(const ir::Type& type);
/// The slots that a variable of such a type takes.
std::uint32_t handle_slots(const ir::Type& type);
/// Whether those are in the table of samplers.
bool is_sampler(const ir::Type& type);

/// An operation of `Family::texture`.
std::string texture_call(const ir::Node& node, const emit::Operands& operands);
/// An operation of `Family::derivative`.
std::string derivative(const ir::Node& node, const std::string& operand);

}  // namespace weft::msl
