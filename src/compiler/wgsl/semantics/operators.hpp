#pragma once

#include <optional>
#include <span>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Applies the overload of `op` that takes `arguments`, or gives nothing if there is none.
/// `name` is how the user wrote the operation.
std::optional<Value> apply_overload(Context& context, Op op, std::string_view name,
                                    std::span<const Value> arguments, Location where);

/// `-`, `!` or `~`.
Value apply_unary(Context& context, Symbol symbol, const Value& operand, Location where);
/// Any binary operator but `&&` and `||`, or the one within a compound assignment.
Value apply_binary(Context& context, Symbol symbol, const Value& left, const Value& right,
                   Location where);
/// The `&&` or `||` of `expression`, whose left operand has given `left`.
Value lower_short_circuit(Context& context, const Value& left, const Expression& expression);

}  // namespace weft::wgsl
