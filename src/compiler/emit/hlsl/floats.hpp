#pragma once

#include <string>

#include "compiler/emit/c/scalars.hpp"
#include "compiler/emit/hlsl/hlsl.hpp"

namespace weft::emit {

/// Holds arithmetic on f32 and f64 to IEEE 754. Even when told to be strict, FXC takes `x == x` for
/// true and `x * 0` for 0. So with root descriptors, operands that could be simplified are first
/// mixed with a zero that only the host knows to be one.
class HlslFloats {
 public:
  explicit HlslFloats(const HlslOptions& options)
      : is_strict_(options.root_descriptors && !options.fast_math),
        is_software_(options.is_software) {}

  /// A constant of a scalar type.
  std::string constant(ir::Scalar scalar, ir::Bits bits) const;
  /// A component-wise operation. The math library allows for quotients, roots and an `fma` that are
  /// a little off, so only those that are not `in_library` are corrected.
  std::string arithmetic(const ir::Node& node, Operands operands, bool in_library) const;

 private:
  bool is_strict_;
  bool is_software_;
};

}  // namespace weft::emit
