#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/reflection.hpp"

// An argument's name can be an alias, and can pick a buffer of a table, as "table[2]" does.

namespace weft::detail {

/// How many buffers each of a kernel's tables has, in reflection's order.
using TableSizes = std::vector<std::uint32_t>;

/// `name`, with the variable's own name in place of an alias that it starts with.
std::string resolve_alias(const Reflection& reflection, std::string_view name);

/// The variable that a name such as "params.scale" or "table[2]" is part of.
inline std::string_view variable_of(std::string_view name) {
  return name.substr(0, name.find_first_of(".["));
}

/// A name such as "table[2]" or "table[2].count", taken apart.
struct TableElement {
  std::string_view table;
  std::uint32_t index = 0;
};
std::optional<TableElement> table_element(std::string_view name);

bool has_tables(const Reflection& reflection);

/// `reflection`, with `sizes` as the counts of its tables.
Reflection with_sizes(Reflection reflection, const TableSizes& sizes);

/// `reflection`, with each table replaced by a last binding for each buffer that it counts.
Reflection flatten_tables(Reflection reflection);

}  // namespace weft::detail
