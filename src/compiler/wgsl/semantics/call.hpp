#pragma once

#include <string_view>
#include <vector>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// A call of a function, built-in function or constructor that must give a value.
Value lower_call(Context& context, const Expression& call);
/// A call that is a statement by itself.
void lower_call_statement(Context& context, const Expression& call);

bool is_builtin_function(std::string_view name);
std::vector<std::string_view> builtin_function_names();

}  // namespace weft::wgsl
