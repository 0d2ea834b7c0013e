#pragma once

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

}  // namespace weft::wgsl
