#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

#include "module.hpp"

// What a direct call of a kernel and a job's batch have in common.

namespace weft::python {

/// Python's `Kernel`: a source that is compiled for each device on which it is called.
struct KernelSource {
  std::string text;
  KernelOptions options;
  Reflection reflection;
  Device device;                 ///< Where it runs, if the user has said.
  std::vector<Kernel> compiled;  ///< Guarded by the lock in `compiled_for`.

  /// Whether the kernel can write the variable that an argument of this name sets.
  bool writes(const std::string& name) const;
};

/// One keyword argument, or one member of it.
struct Variable {
  std::string name;
  /// An object is what is not a plain value, such as an array.
  std::variant<Number, std::vector<Number>, std::vector<std::byte>, nb::object> value;
};

/// A dict gives a variable for each member of a structure, and a list of arrays one for each buffer
/// of a table.
std::vector<Variable> variables_of(const nb::dict& arguments);

/// From an integer, or a tuple of up to three.
Extent to_extent(nb::handle object);

}  // namespace weft::python
