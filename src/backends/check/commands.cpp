#include "backends/check/commands.hpp"

#include <cstring>
#include <vector>

#include "backends/check/program.hpp"

namespace weft::check {

void Encoder::dispatch(const hal::Dispatch& dispatch) {
  std::vector<std::span<std::byte>> bindings;
  bindings.reserve(dispatch.arguments.size());
  for (const hal::Argument& argument : dispatch.arguments) {
    // The interpreter writes only to storage, which is never a value.
    auto* value = const_cast<std::byte*>(argument.value);
    bindings.emplace_back(value != nullptr ? value : start_of(argument.buffer),
                          argument.buffer.size);
  }
  static_cast<const Program*>(dispatch.program)->code.run(bindings, dispatch.groups);
}

void Encoder::copy(const hal::Range& destination, const hal::Range& source) {
  std::memcpy(start_of(destination), start_of(source), source.size);
}

void Encoder::fill(const hal::Range& destination, std::byte value) {
  std::memset(start_of(destination), std::to_integer<int>(value), destination.size);
}

}  // namespace weft::check
