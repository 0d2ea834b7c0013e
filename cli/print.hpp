#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "weft/dtype.hpp"

// Floats are written with the fewest digits that read back as the same value of their own type.

namespace weft::cli {

/// Whether `type` is one of the floating-point types.
bool is_float(DType type);

/// The element at `bytes`, as NumPy prints a scalar.
std::string scalar_text(DType type, const std::byte* bytes);

/// Elements in C order, as NumPy prints an array: aligned, and only the edges of a large one.
std::string array_text(DType type, std::span<const std::int64_t> shape,
                       std::span<const std::byte> bytes);

}  // namespace weft::cli
