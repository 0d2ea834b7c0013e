#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "weft/number.hpp"
#include "weft/reflection.hpp"

namespace weft::cli {

/// A kernel's variable, or a member of it, and where that starts in the variable.
struct Part {
  const Layout* layout = nullptr;
  std::uint64_t offset = 0;
};

/// The part that a name such as "params.scale" picks from the variable "params".
Part part_named(const Layout& variable, std::string_view name);

/// Whether the type ends in an array whose length the data decides.
bool is_runtime_sized(const Layout& layout);

/// The place of one scalar in a variable.
struct Slot {
  std::uint64_t offset = 0;
  DType dtype = DType::u32;
};

/// Writes `numbers` as the scalars of `part` in order, each converted to its declared type, and
/// returns their places. `variable` grows to hold them. Messages call the part `name`.
std::vector<Slot> store_numbers(std::string_view name, Part part, std::span<const Number> numbers,
                                std::vector<std::byte>& variable);

}  // namespace weft::cli
