#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/ir/module.hpp"

namespace weft::ir {

/// What an atomic operation orders. An atomic in storage orders all of storage, for the whole
/// dispatch; one in workgroup memory orders workgroup memory.
enum class Ordering : std::uint8_t { relaxed, acquire, release, acquire_release };

/// Whether later accesses come after all that was released into the value that is read.
constexpr bool acquires(Ordering ordering) {
  return ordering == Ordering::acquire || ordering == Ordering::acquire_release;
}
/// Whether earlier accesses come before whatever acquires the value that is written.
constexpr bool releases(Ordering ordering) { return ordering >= Ordering::release; }

/// The WGSL spelling.
constexpr std::string_view name_of(Ordering ordering) {
  constexpr std::string_view names[] = {"relaxed", "acquire", "release", "acquire_release"};
  return names[static_cast<int>(ordering)];
}

/// The ordering of an atomic operation; `relaxed` for any other node.
inline Ordering ordering_of(const Node& node) {
  if (family_of(node.op) != Family::atomic || node.literals.empty()) return Ordering::relaxed;
  return static_cast<Ordering>(node.literals[0]);
}

}  // namespace weft::ir
