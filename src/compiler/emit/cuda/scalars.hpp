#pragma once

#include <string>
#include <vector>

#include "compiler/ir/module.hpp"

// CUDA C++ expressions for operations on scalars. Each can take a prefix or postfix operator, and
// has exactly the type of its result.

namespace weft::emit {

/// A constant.
std::string cuda_literal(ir::Scalar scalar, ir::Bits bits);

/// A component-wise operation whose first operand has the type `scalar`.
std::string cuda_arithmetic(ir::Op op, ir::Scalar scalar, const std::vector<std::string>& operands);

/// `Op::convert`.
std::string cuda_conversion(ir::Scalar from, ir::Scalar to, const std::string& value);

/// The atomic operation `node` on the place `operands[0]`; `result` names the result's type.
std::string cuda_atomic(const ir::Node& node, const std::string& result,
                        std::vector<std::string> operands);

/// A subgroup operation among the invocations in the variable `lanes`.
std::string cuda_subgroup(ir::Op op, ir::Scalar scalar, const std::vector<std::string>& operands);

}  // namespace weft::emit
