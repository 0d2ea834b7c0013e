#pragma once

#include <map>

#include "compiler/emit/spirv/code.hpp"

namespace weft::spirv {

/// What the entry point exchanges with the pipeline.
class Stage {
 public:
  /// Declares the entry point's execution modes.
  Stage(const ir::Module& module, Code& code);

  spv::ExecutionModel model() const { return spv::ExecutionModelGLCompute; }
  /// An `Op::builtin_value`.
  Id read_builtin(const ir::Node& node);

 private:
  Code& code_;
  std::map<spv::BuiltIn, Id> builtins_;
};

}  // namespace weft::spirv
