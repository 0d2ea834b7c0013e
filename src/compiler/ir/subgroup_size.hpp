#pragma once

#include <optional>

#include "compiler/ir/module.hpp"

namespace weft::ir {

/// The width that a module from a front end asks its subgroups to have, if it does. Its entry point
/// then starts by reading `BuiltinValue::subgroup_size`, with the width as a second literal.
inline std::optional<std::uint32_t> required_subgroup_size(const Module& module) {
  for (const Node* node : module.entry().body) {
    if (node->op != Op::builtin_value || node->literals.size() != 2) continue;
    return static_cast<std::uint32_t>(node->literals[1]);
  }
  return std::nullopt;
}

}  // namespace weft::ir
