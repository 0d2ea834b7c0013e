#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/wgsl/semantics/context.hpp"

// Subgroup matrices, workgroup matrices and asynchronous copies.

namespace weft::wgsl {

/// Whether `name` is that of one of the three types of subgroup matrix.
bool is_subgroup_matrix_name(std::string_view name);
/// The type that such a name and its template arguments stand for.
const Type* resolve_subgroup_matrix(Context& context, const Expression& name);
/// A matrix of `type` with the one argument in every component.
Value fill_subgroup_matrix(Context& context, const Expression& call, const Type* type,
                           std::span<const Value> arguments);

/// Whether `name` is that of one of the built-in functions.
bool is_tile_function(std::string_view name);
/// Their names.
std::vector<std::string_view> tile_function_names();
/// Checks and builds a call of one.
Value apply_tile_function(Context& context, const Expression& call,
                          std::span<const Value> arguments);

}  // namespace weft::wgsl
