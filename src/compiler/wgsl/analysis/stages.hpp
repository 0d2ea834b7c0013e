#pragma once

#include <span>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Refuses an entry point that uses, even in code that cannot be reached, an operation or a
/// variable that its stage lacks. `order` has the checked globals, each after those that it uses.
void check_stages(Context& context, std::span<const Declaration* const> order);

}  // namespace weft::wgsl
