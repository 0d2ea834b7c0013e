#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/module.hpp"

namespace weft::emit {

/// The expressions for an operation's operands.
using Operands = std::vector<std::string>;

/// Spells scalar constants and operators as the C-like languages all do, with WGSL's names for the
/// types. Each expression can take a prefix or postfix operator, and has the type of its result.
class ScalarSyntax {
 public:
  virtual ~ScalarSyntax() = default;

  /// A constant.
  std::string literal(ir::Scalar scalar, ir::Bits bits) const;
  /// A component-wise operation whose first operand has the type `scalar`. Integers wrap.
  std::string arithmetic(ir::Op op, ir::Scalar scalar, const Operands& operands) const;
  /// `value` converted by the language's own rules; by default as C++ writes it.
  virtual std::string cast(ir::Scalar to, std::string_view value) const;

 protected:
  /// A constant that has no literal: a 16-bit float, an infinity or a NaN.
  virtual std::string from_bits(ir::Scalar real, ir::Bits bits) const = 0;
  /// What has no operator: `min`, `max`, the bit counts, math functions and the remainder of
  /// floats; and for 16-bit floats, all but `select`.
  virtual std::string function(ir::Op op, ir::Scalar scalar, const Operands& operands) const = 0;
  /// What ends a 64-bit integer's literal, after any `u`.
  virtual std::string_view long_suffix() const { return "ll"; }

 private:
  std::string integer_operation(ir::Op op, ir::Scalar scalar, Operands operands) const;
};

/// Whether C has an operator for `op` on `scalar`.
bool has_operator(ir::Op op, ir::Scalar scalar);

/// The operator for `op` with its operands, in parentheses.
std::string apply_operator(ir::Op op, const Operands& operands);

/// `function(operands)`.
std::string call_of(std::string_view function, const Operands& operands);

/// The name that <math.h> has for an operation on doubles; `rsqrt` for `inverse_sqrt`.
std::string_view math_function(ir::Op op);

}  // namespace weft::emit
