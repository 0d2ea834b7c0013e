#pragma once

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Checks and builds `expression`, which may give a reference.
Value lower(Context& context, const Expression& expression);
/// The same, and then loads from a reference.
Value lower_value(Context& context, const Expression& expression);

/// `index` as an integer of a concrete type. A constant must lie in [0, count), or be at least 0
/// if `count` is 0.
Value checked_index(Context& context, const Value& index, std::uint64_t count);

}  // namespace weft::wgsl
