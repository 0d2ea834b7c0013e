#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "weft/shader_interface.hpp"

namespace weft {

/// What a texel format stores.
struct FormatInfo {
  std::string_view name;  ///< As WebGPU spells it; empty for `TexelFormat::none`.
  /// Of a texel in a buffer. For depth with stencil, of the depth; 0 if that has no fixed form.
  std::uint32_t bytes = 0;
  std::uint32_t channels = 0;
  DType scalar = DType::f32;  ///< What its channels are read as: f32, i32 or u32.
  bool srgb = false;
  bool depth = false;
  bool stencil = false;
};

/// One for each `TexelFormat`, in its order.
std::span<const FormatInfo> texel_formats();

/// An `invalid_argument` error for a value that is not one of the enumeration's.
const FormatInfo& info_of(TexelFormat format);

/// The format with the same bytes and no sRGB curve.
constexpr TexelFormat without_srgb(TexelFormat format) {
  return format == TexelFormat::rgba8unorm_srgb   ? TexelFormat::rgba8unorm
         : format == TexelFormat::bgra8unorm_srgb ? TexelFormat::bgra8unorm
                                                  : format;
}

}  // namespace weft
