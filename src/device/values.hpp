#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "weft/number.hpp"
#include "weft/reflection.hpp"

// Turns numbers into a kernel's bytes.

namespace weft::detail {

/// Stores `number` as a `type`. False if it is out of range, or is a fraction for an integer.
bool store_number(const Number& number, DType type, std::byte* bytes);

/// The scalars in a type, not counting those of a runtime-sized array.
std::uint64_t scalar_count(const Layout& layout);

/// Stores `numbers` as the scalars of `layout` in order, and drops those that it has used; a
/// runtime-sized array takes all that are left. Returns the scalar that the first one left does
/// not fit, or null.
const Layout* store_numbers(std::span<const Number>& numbers, const Layout& layout,
                            std::byte* bytes);

/// A number as a message shows it.
std::string text_of(const Number& number);

}  // namespace weft::detail
