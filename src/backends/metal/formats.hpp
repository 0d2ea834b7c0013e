#pragma once

#include "backends/metal/api.hpp"
#include "weft/texture.hpp"

namespace weft::metal {

/// Metal's name for a format. Apple's GPUs have no 24-bit depth, so that has 32 bits.
MTL::PixelFormat pixel_format(Format format);

/// What `gpu` does with a format, after Apple's feature set tables for Mac2 and Apple7 on.
FormatSupport support_of(const Gpu& gpu, Format format);

/// Whether one shader can both read and write a texture of `format`.
bool reads_and_writes(const Gpu& gpu, Format format);

/// Metal's name for a test.
MTL::CompareFunction compare_function(Compare compare);

}  // namespace weft::metal
