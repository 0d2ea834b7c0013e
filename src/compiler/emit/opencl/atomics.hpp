#pragma once

#include <set>
#include <string>

#include "compiler/emit/c/scalars.hpp"

namespace weft::emit {

/// Atomic operations in OpenCL C 1.2, which has only relaxed ones on integers. The others become
/// functions, each defined when it is first needed.
class OpenClAtomics {
 public:
  /// The operation `node` on the place `operands[0]`; `result` names the result's type.
  std::string operation(const ir::Node& node, const std::string& result, Operands operands);

  /// The functions that were needed so far.
  const std::string& definitions() const { return definitions_; }

 private:
  std::set<std::string> defined_;
  std::string definitions_;
};

}  // namespace weft::emit
