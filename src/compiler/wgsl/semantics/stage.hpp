#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// Checks the parameters and the result of a vertex or fragment entry point, lists them in its
/// `Entity`, and builds the instructions that stand for them.
class StageInterface {
 public:
  StageInterface(Context& context, const Declaration& entry, ShaderStage stage)
      : context_(context), entry_(entry), stage_(stage) {}

  /// Builds the value of one input: a parameter, or a member of one.
  Node* read(const Declaration& declaration, const Type* type);
  /// Makes the finished `function` write its result to the outputs, and return nothing.
  void write_result(ir::Function& function);

 private:
  enum class Side : std::uint8_t { input, output };

  void add(Side side, std::string_view name, const Attributes& attributes, const Type* type,
           Location where);
  void check_builtin(Side side, const StageVariable& variable, Location where);
  void check_location(Side side, const StageVariable& variable, Location where);
  void replace_returns(ir::Block& block);

  Context& context_;
  const Declaration& entry_;
  ShaderStage stage_;
  std::set<std::pair<Side, std::string>> builtins_;
  std::set<std::uint32_t> input_locations_;
};

}  // namespace weft::wgsl
