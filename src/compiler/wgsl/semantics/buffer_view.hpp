#pragma once

#include <span>

#include "compiler/wgsl/semantics/context.hpp"

// The language feature `buffer_view`. ir/buffer_view.hpp says what it builds.

namespace weft::wgsl {

/// The type that `buffer` or `buffer<N>` stands for.
const Type* resolve_buffer(Context& context, const Expression& name);

/// `bufferView<T>(p, offset)` or `bufferArrayView<T>(p, offset, size)`.
Value apply_buffer_view(Context& context, const Expression& call, std::span<const Value> arguments);
/// `bufferLength(p)`.
Value apply_buffer_length(Context& context, const Expression& call,
                          std::span<const Value> arguments);

/// A pointer to a buffer as a `parameter` that points at a shorter or a runtime-sized one. Any
/// other argument is left as it is.
Value narrowed_buffer(Context& context, const Value& argument, const Type* parameter);

}  // namespace weft::wgsl
