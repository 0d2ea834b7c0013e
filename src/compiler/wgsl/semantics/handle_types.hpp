#pragma once

#include <string_view>
#include <vector>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Whether `name` is that of a texture type, of a sampler type, `binding_array` or `buffer`.
bool is_resource_type(std::string_view name);
/// All such names.
std::vector<std::string_view> resource_type_names();

/// The type that such a name stands for. For a texture, a sampler or a binding array of those, it
/// is the pointer into the handle space that the IR uses for their values.
const Type* resolve_resource_type(Context& context, const Expression& name);

}  // namespace weft::wgsl
