#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Whether `name` is a built-in function that takes a texture.
bool is_texture_function(std::string_view name);
/// The names of them all.
std::vector<std::string_view> texture_function_names();

/// Checks and builds a call of one.
Value apply_texture_function(Context& context, const Expression& call,
                             std::span<const Value> arguments);

}  // namespace weft::wgsl
