#pragma once

#include <map>
#include <vector>

#include "compiler/emit/spirv/code.hpp"

namespace weft::spirv {

/// What the entry point exchanges with the pipeline.
class Stage {
 public:
  /// Declares the entry point's execution modes, inputs and outputs.
  Stage(ir::Module& module, Code& code);

  spv::ExecutionModel model() const;
  /// Writes what the entry point must do before anything else.
  void initialize();
  /// An `Op::builtin_value`.
  Id read_builtin(const ir::Node& node);
  /// An operation of `Family::stage`.
  Id write(const ir::Node& node, const Words& operands);

 private:
  Id declare(const StageVariable& variable, spv::StorageClass storage);
  void place(Id id, const StageVariable& variable, bool is_interpolated);
  Id read_input(const ir::Node& node);
  void write_output(const ir::Node& node, Id value);

  ir::Module& module_;
  Code& code_;
  std::vector<Id> inputs_;
  std::vector<Id> outputs_;
  std::map<spv::BuiltIn, Id> builtins_;
};

}  // namespace weft::spirv
