#pragma once

#include <unordered_map>

#include "compiler/foreign/layouts.hpp"

namespace weft::foreign {

/// What an entry point does with a variable that it mentions.
struct Use {
  bool reads = false;
  bool writes = false;
};
using Uses = std::unordered_map<Id, Use>;

/// Whether the host supplies the variable through a descriptor.
bool is_descriptor(const Instruction& global);

/// Fills in the bindings, their aliases, and the names of the variables that are not among `uses`.
void reflect_bindings(const Binary& binary, const Uses& uses, Layouts& layouts,
                      Reflection& reflection);

}  // namespace weft::foreign
