#pragma once

#include <string_view>

#include "compiler/foreign/binary.hpp"
#include "weft/reflection.hpp"

namespace weft::foreign {

/// The `OpEntryPoint` called `name`, which may be empty if there is only one, or only one kernel.
const Instruction& find_entry(const Binary& binary, std::string_view name);

/// The stage of an `OpEntryPoint`; an error if it is not one of Weft's three.
ShaderStage stage_of(const Binary& binary, const Instruction& entry);

/// What an entry point takes, in a module with no specialization constants. Variables that share a
/// set and binding are one binding, and tables come last.
Reflection reflect(const Binary& binary, const Instruction& entry);

}  // namespace weft::foreign
