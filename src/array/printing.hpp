#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "weft/array.hpp"

// Floats are written with the fewest digits that read back as the same value of their own type.

namespace weft::arrays {

/// The element at `bytes`, as NumPy prints a scalar.
std::string scalar_text(DType type, const std::byte* bytes);

/// Elements in C order, as NumPy prints an array: aligned, and only the edges of a large one.
std::string array_text(DType type, std::span<const std::int64_t> shape,
                       std::span<const std::byte> bytes);

/// The same, which waits for `array` and reads back only what is shown.
std::string array_text(const Array& array);

}  // namespace weft::arrays
