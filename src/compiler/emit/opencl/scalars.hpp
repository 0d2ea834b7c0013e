#pragma once

#include <string>
#include <string_view>

#include "compiler/emit/c/scalars.hpp"

namespace weft::emit {

/// OpenCL C expressions for the operations on scalars that `passes::legalize` leaves.
class OpenClSyntax final : public ScalarSyntax {
 public:
  std::string cast(ir::Scalar to, std::string_view value) const override;
  /// `Op::convert`.
  std::string conversion(ir::Scalar from, ir::Scalar to, const std::string& value) const;
  /// `Op::bitcast`.
  std::string bitcast(ir::Scalar from, ir::Scalar to, const std::string& value) const;

 private:
  std::string from_bits(ir::Scalar real, ir::Bits bits) const override;
  std::string function(ir::Op op, ir::Scalar scalar, const Operands& operands) const override;
  std::string_view long_suffix() const override { return "l"; }
  std::string half_operation(ir::Op op, Operands operands) const;
};

}  // namespace weft::emit
