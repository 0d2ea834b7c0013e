#pragma once

#include <atomic>
#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "weft/host_type.hpp"
#include "weft/reflection.hpp"

namespace weft::detail {

/// What each dispatch needs to know of one binding, worked out once.
struct Parameter {
  const BindingInfo* info = nullptr;
  std::string_view name;
  std::uint64_t fixed_bytes = 0;  ///< All of it, or what comes before its runtime-sized array.
  std::uint64_t stride = 0;       ///< Of that array; 0 if there is none.
  /// Whether a value for it must be put in a buffer: it is storage, or too large to pass directly.
  bool needs_buffer = false;
  bool takes_buffer = true;
  /// The last host types found to fit, as a value and as a buffer's element.
  mutable std::atomic<const HostType*> value_type = nullptr, element_type = nullptr;

  /// The elements of the runtime-sized array in a buffer of `size` bytes.
  std::uint64_t length(std::uint64_t size) const {
    // Strides are mostly powers of two, and dividing is slow.
    const std::uint64_t bytes = size - fixed_bytes;
    return (stride & (stride - 1)) == 0 ? bytes >> std::countr_zero(stride) : bytes / stride;
  }
};

/// A parameter for each of `reflection`'s bindings, given the room that a dispatch has for them.
std::vector<Parameter> signature_of(const Reflection& reflection, std::uint64_t argument_bytes);

/// The runtime-sized array that a type is or ends in, or null.
const Layout* runtime_array_of(const Layout& layout);

}  // namespace weft::detail
