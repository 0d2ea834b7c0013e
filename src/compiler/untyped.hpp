#pragma once

#include <cstdint>

#include "base/format.hpp"
#include "weft/reflection.hpp"

namespace weft {

/// The layout of `size` bytes, or of any number if that is 0, whose type reflection cannot tell,
/// such as what a `void*` points to. It is that of WGSL's `buffer`, which data of every type fits.
inline Layout untyped_layout(std::uint64_t size) {
  return {.kind = Layout::Kind::array,
          .type = size == 0 ? "buffer" : formatted("buffer<{}>", size),
          .size = size,
          .count = size,
          .stride = 1,
          .parts = {{.type = "u8", .size = 1, .scalar = DType::u8}}};
}

}  // namespace weft
