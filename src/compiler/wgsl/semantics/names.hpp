#pragma once

#include <string_view>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Says why the name in `expression` is not what is `wanted`, such as "a type": it is something
/// else, or is unknown and may be misspelt.
[[noreturn]] void refuse_name(Context& context, const Expression& expression,
                              std::string_view wanted);

}  // namespace weft::wgsl
