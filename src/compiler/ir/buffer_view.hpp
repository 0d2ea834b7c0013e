#pragma once

#include "compiler/ir/module.hpp"

// WGSL's `buffer` types, whose bytes are seen through views of other types. Inside a front end:
//
//   A buffer is a structure whose one member has no name, and is an array of u8.
//   A view is `element (pointer to a buffer, vec2<u32>(offset, size))`, of any pointer type.
//   `array_length` of a buffer gives its bytes.
//
// `expand_buffer_views` leaves none of those, so no other pass and no back end knows of them.

namespace weft::ir {

/// Whether `type` is `buffer` or `buffer<N>`.
inline bool is_buffer(const Type& type) {
  return type.members.size() == 1 && type.members[0].name.empty();
}

/// The name of a buffer's one member after `expand_buffer_views`; no source can spell it.
constexpr std::string_view buffer_cells = "__cells";

/// The fewest bytes that a view of `type` needs: a runtime-sized array has at least one element.
inline std::uint64_t least_view_size(const Type& type) {
  if (!ends_in_runtime_array(type)) return type.size;
  return type.size + (type.members.empty() ? type : *type.members.back().type).stride;
}

}  // namespace weft::ir
