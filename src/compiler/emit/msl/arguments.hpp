#pragma once

#include <cstddef>

#include "compiler/emit/msl/msl.hpp"

namespace weft::msl {

/// Whether `global`, which is binding number `index`, is in the `device` address space.
bool is_in_device(const ir::Global& global, std::size_t index, const emit::MslOptions& options);

/// Gives each binding of a lowered module its place. In the block, each member has its natural
/// alignment, except that a value has 16, and they follow the bindings' order.
emit::MslInterface place_arguments(const ir::Module& module, const emit::MslOptions& options);

}  // namespace weft::msl
