#include "backends/cpu/commands.hpp"

#include <cstring>
#include <typeinfo>

#include "base/threads.hpp"

namespace weft::cpu {

using check::start_of;

void Encoder::dispatch(const hal::Dispatch& dispatch) {
  const hal::Program& program = *dispatch.program;
  if (typeid(program) != typeid(Program)) return check::Encoder::dispatch(dispatch);
  bindings_.clear();
  std::uint64_t bytes = 0;
  for (const hal::Argument& argument : dispatch.arguments) {
    bindings_.push_back(
        {argument.value != nullptr ? argument.value : start_of(argument.buffer), argument.length});
    bytes += argument.buffer.size;
  }
  static_cast<const Program&>(program).run(bindings_, dispatch.groups, bytes);
}

void Encoder::copy(const hal::Range& destination, const hal::Range& source) {
  move_bytes(start_of(destination), start_of(source), source.size);
}

void Encoder::fill(const hal::Range& destination, std::byte value) {
  constexpr std::uint64_t grain = 2 << 20;
  parallel_for(destination.size, grain, [&](std::uint64_t first, std::uint64_t end) {
    std::memset(start_of(destination) + first, std::to_integer<int>(value), end - first);
  });
}

}  // namespace weft::cpu
