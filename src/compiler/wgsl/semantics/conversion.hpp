#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// WGSL's load rule: what a reference holds now; any other value as it is.
Value loaded(Context& context, const Value& value);

/// `value` with its scalars converted, as `T(value)` does. A constant must fit.
Value cast(Context& context, const Value& value, Scalar to);
/// Whether a value of type `from` can stand where `to` is needed.
bool converts(Context& context, const Type* from, const Type* to);
/// `value` as a `to`, or an error that names its `role`, and the `name` that follows that, if any.
Value converted(Context& context, const Value& value, const Type* to, std::string_view role,
                std::string_view name = {});
/// An abstract value as i32 or f32; any other as it is.
Value concretized(Context& context, const Value& value);

/// The latest stage among `values`.
Stage latest_stage(std::span<const Value> values);
/// The types of `values`, with commas between.
std::string shown(std::span<const Value> values);

/// Whether scalar number `leaf` of an integer constant is below zero.
bool is_negative(const Node& constant, std::uint64_t leaf = 0);
/// Scalar number `leaf` of a constant, as a message shows it.
std::string shown_scalar(const Node& constant, std::uint64_t leaf = 0);

void require_stage(Context& context, const Value& value, Stage latest, std::string_view role);
void require_integer(Context& context, const Value& value, std::string_view role);
/// Counts a new constant of `type` towards the limit on them all.
void count_constant(Context& context, const Type* type, Location where);

}  // namespace weft::wgsl
