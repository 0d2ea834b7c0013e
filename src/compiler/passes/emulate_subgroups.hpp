#pragma once

#include <cstdint>

#include "compiler/ir/module.hpp"

namespace weft::passes {

/// Afterwards no subgroup operation or built-in value is left. A subgroup is `width` consecutive
/// invocations, a power of two from 4 to 32, and its operations are barriers and workgroup memory:
/// 8 bytes for each invocation, or 16 if an operation has 64 bits. They stay right in branches and
/// loops that only some invocations take. Follows `lower`, whose `subgroup_size` is best left 0.
void emulate_subgroups(ir::Module& module, std::uint32_t width);

}  // namespace weft::passes
