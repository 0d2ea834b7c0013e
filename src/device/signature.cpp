#include "device/signature.hpp"

#include <algorithm>

#include "base/rounding.hpp"
#include "hal/program.hpp"

namespace weft::detail {

const Layout* runtime_array_of(const Layout& layout) {
  const Layout& last = layout.kind == Layout::Kind::structure ? layout.parts.back() : layout;
  return last.kind == Layout::Kind::array && last.count == 0 ? &last : nullptr;
}

std::vector<Parameter> signature_of(const Reflection& reflection, std::uint64_t argument_bytes) {
  constexpr std::uint64_t buffer_bytes = 16, grid_offset_bytes = 32;
  std::vector<Parameter> parameters(reflection.bindings.size());
  // Every binding first gets the room of a buffer, which also covers padding before a value.
  const std::uint64_t reserved = grid_offset_bytes + buffer_bytes * parameters.size();
  std::uint64_t room = argument_bytes - std::min(argument_bytes, reserved);
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    const BindingInfo& binding = reflection.bindings[index];
    const Layout* array = runtime_array_of(binding.layout);
    Parameter& parameter = parameters[index];
    parameter.info = &binding;
    parameter.name = binding.name;
    parameter.fixed_bytes = array != nullptr ? array->offset : binding.layout.size;
    parameter.stride = array != nullptr ? array->stride : 0;
    const std::uint64_t padded = round_up(binding.layout.size, 16);
    parameter.needs_buffer =
        binding.kind == BindingKind::storage || padded > room || index >= hal::Variant::mask_bits;
    if (!parameter.needs_buffer) room -= padded;
  }
  return parameters;
}

}  // namespace weft::detail
