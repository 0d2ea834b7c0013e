#pragma once

#include <string_view>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Whether `name` is that of `print` or `assert`.
inline bool is_message_function(std::string_view name) {
  return name == "print" || name == "assert";
}

/// A call of `print` or `assert`.
Value lower_message(Context& context, const Expression& call);

}  // namespace weft::wgsl
