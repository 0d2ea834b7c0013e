#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Checks and builds a function. An entry point's parameters become reads of its inputs, and
/// its result writes to its outputs.
ir::Function* lower_function(Context& context, const Declaration& declaration);

/// The stage that `declaration` is an entry point of, if it is one.
std::optional<ShaderStage> stage_of(const Declaration& declaration);

inline bool is_entry_point(const Declaration& declaration) {
  return stage_of(declaration).has_value();
}

/// An entry point's `@workgroup_size`, with 1 for each size that an unknown override decides.
std::array<std::uint32_t, 3> workgroup_size_of(Context& context, const Declaration& entry);

}  // namespace weft::wgsl
