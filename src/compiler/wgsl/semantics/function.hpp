#pragma once

#include <array>
#include <cstdint>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Checks and builds a function. An entry point's parameters become reads of built-in values.
ir::Function* lower_function(Context& context, const Declaration& declaration);

inline bool is_entry_point(const Declaration& declaration) {
  return declaration.kind == Declaration::Kind::function &&
         find_attribute(declaration.attributes, "compute") != nullptr;
}

/// An entry point's `@workgroup_size`, with 1 for each size that an unknown override decides.
std::array<std::uint32_t, 3> workgroup_size_of(Context& context, const Declaration& entry);

}  // namespace weft::wgsl
