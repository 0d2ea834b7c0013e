#pragma once

#include <span>

#include "compiler/ir/builder.hpp"

namespace weft::ir {

/// Builds a derived operation whose result has the given type out of component-wise and composite
/// ones. This is its only definition: constants, the interpreter and the targets all use it.
Node* expand(Builder& builder, Op op, const Type* result, std::span<Node* const> operands);

}  // namespace weft::ir
