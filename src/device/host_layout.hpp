#pragma once

#include <cstdint>
#include <string>

#include "weft/host_type.hpp"
#include "weft/reflection.hpp"

// Holds C++ types against a kernel's. A type fits if it has the same size, and the kernel's scalar
// at each offset where the kernel has one; it may spell out padding as members.

namespace weft::detail {

/// Why one value of `host` cannot fill a variable; empty if it can.
std::string value_mismatch(const HostType& host, const Layout& variable);

/// Why a buffer of `host` cannot fill a variable; empty if it can. A scalar fills whatever is made
/// of it alone, and another type must be the variable or one of its elements.
std::string element_mismatch(const HostType& host, const Layout& variable);

/// Whether a host type is one number and nothing more.
inline bool is_scalar(const HostType& host) {
  return host.count == 1 && size_of(host.scalars[0].type) == host.size;
}

/// Whether a variable is a WGSL `buffer`, which takes bytes of any type.
inline bool is_opaque(const Layout& variable) {
  return variable.kind == Layout::Kind::array && variable.type.starts_with("buffer");
}

}  // namespace weft::detail
