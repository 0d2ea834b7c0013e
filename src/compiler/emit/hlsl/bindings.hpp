#pragma once

#include <string>
#include <unordered_map>

#include "compiler/emit/c/names.hpp"
#include "compiler/emit/hlsl/hlsl.hpp"
#include "compiler/emit/hlsl/words.hpp"

namespace weft::emit {

/// What a kernel declares for the variables that the host supplies.
struct HlslBindings {
  std::string declarations;
  std::unordered_map<const ir::Node*, WordVariable> variables;  ///< By their `Op::global` nodes.
  std::string grid;  ///< An expression for the number of workgroups.
  std::vector<HlslArgument> arguments;
  std::uint32_t slots = 0;
};

/// Declares the bindings of a lowered module.
HlslBindings declare_bindings(const ir::Module& module, const HlslOptions& options, Names& names);

}  // namespace weft::emit
