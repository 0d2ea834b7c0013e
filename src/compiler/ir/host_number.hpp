#pragma once

#include <optional>

#include "compiler/ir/module.hpp"
#include "weft/number.hpp"

namespace weft::ir {

/// The host's `number` as a `scalar`, for an override in any language; nothing if it does not fit.
std::optional<Bits> bits_of(Number number, Scalar scalar);

}  // namespace weft::ir
