#pragma once

#include <cstdint>

namespace weft {

/// The least multiple of `multiple` that is at least `value`. Their sum must fit in 64 bits.
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

}  // namespace weft
