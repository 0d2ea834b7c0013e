#include "base/texel_format.hpp"

#include <iterator>

#include "base/format.hpp"
#include "weft/texture.hpp"

namespace weft {

std::span<const FormatInfo> texel_formats() {
  using enum DType;
  static constexpr FormatInfo formats[] = {
      {},
      {"r8unorm", 1, 1, f32},
      {"r8snorm", 1, 1, f32},
      {"r8uint", 1, 1, u32},
      {"r8sint", 1, 1, i32},
      {"rg8unorm", 2, 2, f32},
      {"rg8snorm", 2, 2, f32},
      {"rg8uint", 2, 2, u32},
      {"rg8sint", 2, 2, i32},
      {"rgba8unorm", 4, 4, f32},
      {"rgba8snorm", 4, 4, f32},
      {"rgba8uint", 4, 4, u32},
      {"rgba8sint", 4, 4, i32},
      {"r16unorm", 2, 1, f32},
      {"r16snorm", 2, 1, f32},
      {"r16uint", 2, 1, u32},
      {"r16sint", 2, 1, i32},
      {"r16float", 2, 1, f32},
      {"rg16unorm", 4, 2, f32},
      {"rg16snorm", 4, 2, f32},
      {"rg16uint", 4, 2, u32},
      {"rg16sint", 4, 2, i32},
      {"rg16float", 4, 2, f32},
      {"rgba16unorm", 8, 4, f32},
      {"rgba16snorm", 8, 4, f32},
      {"rgba16uint", 8, 4, u32},
      {"rgba16sint", 8, 4, i32},
      {"rgba16float", 8, 4, f32},
      {"r32uint", 4, 1, u32},
      {"r32sint", 4, 1, i32},
      {"r32float", 4, 1, f32},
      {"rg32uint", 8, 2, u32},
      {"rg32sint", 8, 2, i32},
      {"rg32float", 8, 2, f32},
      {"rgba32uint", 16, 4, u32},
      {"rgba32sint", 16, 4, i32},
      {"rgba32float", 16, 4, f32},
      {"bgra8unorm", 4, 4, f32},
      {"rgb10a2unorm", 4, 4, f32},
      {"rgb10a2uint", 4, 4, u32},
      {"rg11b10ufloat", 4, 3, f32},
      {.name = "rgba8unorm-srgb", .bytes = 4, .channels = 4, .srgb = true},
      {.name = "bgra8unorm-srgb", .bytes = 4, .channels = 4, .srgb = true},
      {.name = "depth16unorm", .bytes = 2, .channels = 1, .depth = true},
      {.name = "depth32float", .bytes = 4, .channels = 1, .depth = true},
      {.name = "depth24plus-stencil8", .channels = 1, .depth = true, .stencil = true},
      {.name = "depth32float-stencil8", .bytes = 4, .channels = 1, .depth = true, .stencil = true},
  };
  static_assert(std::size(formats) == static_cast<std::size_t>(Format::depth32float_stencil8) + 1);
  return formats;
}

const FormatInfo& info_of(TexelFormat format) {
  const auto index = static_cast<std::size_t>(format);
  if (index >= texel_formats().size()) {
    fail(ErrorCode::invalid_argument, "{} is not a texel format", index);
  }
  return texel_formats()[index];
}

std::string_view name_of(Format format) {
  return format == Format::none ? "none" : info_of(format).name;
}

}  // namespace weft
