#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/ir/op.hpp"
#include "compiler/ir/type.hpp"

namespace weft::ir {

/// One signature of an operation, with every type filled in.
struct Overload {
  std::vector<const Type*> parameters;
  const Type* result = nullptr;
};

/// Whether an abstract scalar converts to `to` unasked, or the two are the same.
bool converts_to(Scalar from, Scalar to);

/// The signature of `op` that takes `arguments` with the cheapest conversions of abstract types.
/// It can itself be abstract only if `allow_abstract`, which is for calls on constants alone.
/// Component-wise operators do not mix vectors with scalars: splat the scalar first.
std::optional<Overload> match_overload(Types& types, Op op, std::span<const Type* const> arguments,
                                       bool allow_abstract = false);

/// The signatures of `op` for a person to read, one a line.
std::string describe_overloads(Op op);

}  // namespace weft::ir
