#include "backends/metal/formats.hpp"

#include <iterator>

#include "base/texel_format.hpp"

namespace weft::metal {

MTL::PixelFormat pixel_format(Format format) {
  using namespace MTL;
  // clang-format off
  static constexpr PixelFormat formats[] = {
      PixelFormatInvalid,
      PixelFormatR8Unorm, PixelFormatR8Snorm, PixelFormatR8Uint, PixelFormatR8Sint,
      PixelFormatRG8Unorm, PixelFormatRG8Snorm, PixelFormatRG8Uint, PixelFormatRG8Sint,
      PixelFormatRGBA8Unorm, PixelFormatRGBA8Snorm, PixelFormatRGBA8Uint, PixelFormatRGBA8Sint,
      PixelFormatR16Unorm, PixelFormatR16Snorm, PixelFormatR16Uint, PixelFormatR16Sint,
      PixelFormatR16Float,
      PixelFormatRG16Unorm, PixelFormatRG16Snorm, PixelFormatRG16Uint, PixelFormatRG16Sint,
      PixelFormatRG16Float,
      PixelFormatRGBA16Unorm, PixelFormatRGBA16Snorm, PixelFormatRGBA16Uint, PixelFormatRGBA16Sint,
      PixelFormatRGBA16Float,
      PixelFormatR32Uint, PixelFormatR32Sint, PixelFormatR32Float,
      PixelFormatRG32Uint, PixelFormatRG32Sint, PixelFormatRG32Float,
      PixelFormatRGBA32Uint, PixelFormatRGBA32Sint, PixelFormatRGBA32Float,
      PixelFormatBGRA8Unorm, PixelFormatRGB10A2Unorm, PixelFormatRGB10A2Uint,
      PixelFormatRG11B10Float,
      PixelFormatRGBA8Unorm_sRGB, PixelFormatBGRA8Unorm_sRGB,
      PixelFormatDepth16Unorm, PixelFormatDepth32Float, PixelFormatDepth32Float_Stencil8,
      PixelFormatDepth32Float_Stencil8};
  // clang-format on
  static_assert(std::size(formats) == static_cast<std::size_t>(Format::depth32float_stencil8) + 1);
  return formats[static_cast<std::size_t>(format)];
}

FormatSupport support_of(const Gpu& gpu, Format format) {
  if (format == Format::none) return {};
  const FormatInfo& info = info_of(format);
  MTL::Device& device = *gpu.device.get();
  const bool is_real = info.scalar == DType::f32;
  const bool is_wide = !info.depth && info.bytes == 4 * info.channels;
  const bool filters = is_real && (!is_wide || device.supports32BitFloatFiltering());
  FormatSupport support{.sampled = true,
                        .filtered = filters,
                        .storage = !info.depth && !info.srgb,
                        .target = true,
                        .blended = filters && !info.depth};
  // Resolving 32-bit floats comes with filtering them.
  if (is_wide && !(filters && device.supports32BitMSAA())) return support;
  for (const std::uint32_t samples : {2U, 4U, 8U}) {
    if (device.supportsTextureSampleCount(samples)) support.sample_counts |= samples;
  }
  return support;
}

bool reads_and_writes(const Gpu& gpu, Format format) {
  using enum TexelFormat;
  const MTL::ReadWriteTextureTier tier = gpu.device->readWriteTextureSupport();
  if (format == r32float || format == r32uint || format == r32sint) {
    return tier >= MTL::ReadWriteTextureTier1;
  }
  for (const Format listed :
       {r8unorm, r8uint, r8sint, r16float, r16uint, r16sint, rgba8unorm, rgba8uint, rgba8sint,
        rgba16float, rgba16uint, rgba16sint, rgba32float, rgba32uint, rgba32sint}) {
    if (format == listed) return tier >= MTL::ReadWriteTextureTier2;
  }
  return false;
}

MTL::CompareFunction compare_function(Compare compare) {
  using namespace MTL;
  static constexpr CompareFunction functions[] = {
      CompareFunctionNever,        CompareFunctionLess,    CompareFunctionEqual,
      CompareFunctionLessEqual,    CompareFunctionGreater, CompareFunctionNotEqual,
      CompareFunctionGreaterEqual, CompareFunctionAlways};
  return functions[static_cast<std::size_t>(compare)];
}

}  // namespace weft::metal
