#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "compiler/ir/builder.hpp"
#include "compiler/ir/texture_types.hpp"

// The operations on textures. WGSL's overloads come down to these, with one type for each argument:
//
//   texture_sample   sampler, f32 coordinates, [layer], [reference], [offset], and one of: nothing,
//                    bias, f32 level, or ddx and ddy. The first two take derivatives.
//   texture_gather   sampler, f32 coordinates, [layer], reference or component, [offset]
//   texture_load     u32 coordinates, [layer], [u32 level], [sample]
//   texture_store    u32 coordinates, [layer], texel
//   texture_size     [u32 level]
//   texture_layers, texture_levels, texture_samples
//
// An arrayed texture always has a layer, and one that `has_levels` a u32 level. Sampling and
// gathering clamp the layer. A depth texture is sampled and loaded as one f32.

namespace weft::ir {

/// What an operand of a texture operation is.
enum class TextureArgument : std::uint8_t {
  texture,      ///< A handle.
  sampler,      ///< A handle.
  coordinates,  ///< Without the layer.
  layer,        ///< u32.
  reference,    ///< f32, to compare depths with.
  bias,         ///< f32, from -16 to 15.99.
  level,        ///< The mip level.
  ddx,          ///< Of the coordinates' type.
  ddy,          ///< Of the coordinates' type.
  offset,       ///< A constant vector of i32, each from -8 to 7.
  sample,       ///< u32.
  component,    ///< A constant u32 below 4.
  texel,        ///< A vec4.
};
/// How many kinds of argument there are.
constexpr std::size_t texture_argument_count = static_cast<std::size_t>(TextureArgument::texel) + 1;
/// The enumerator's name.
std::string_view name_of(TextureArgument argument);

/// The operands of a texture operation, by what they are; null for those that it lacks.
class TextureCall {
 public:
  explicit TextureCall(Node* texture) : operands_{texture} {}
  /// The operands of an instruction.
  explicit TextureCall(const Node& node);

  Node*& operator[](TextureArgument which) { return operands_[static_cast<std::size_t>(which)]; }
  Node* operator[](TextureArgument which) const {
    return operands_[static_cast<std::size_t>(which)];
  }
  bool has(TextureArgument which) const { return (*this)[which] != nullptr; }
  /// The texture's type.
  const TextureInfo& info() const { return operands_[0]->type->element->texture; }

  /// Appends `op` with these operands.
  Node* append(Builder& builder, Op op) const;

 private:
  std::array<Node*, texture_argument_count> operands_{};
};

/// Whether an instruction needs the other fragments of its quad: a derivative, or a sample that
/// works out its own mip level.
bool takes_derivatives(const Node& node);
/// The WGSL built-in function that an instruction stands for, as a message names it.
std::string_view function_name_of(const Node& node);
/// Whether a texture operation has the operands and the type that the list above gives it.
bool texture_call_fits(Types& types, const Node& node);

}  // namespace weft::ir
