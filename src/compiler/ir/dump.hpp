#pragma once

#include <string>

#include "compiler/ir/module.hpp"

namespace weft::ir {

/// The module as text, one instruction a line, for people and tests.
std::string dump(const Module& module);

}  // namespace weft::ir
