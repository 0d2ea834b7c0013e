#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/emit/c/names.hpp"
#include "compiler/ir/module.hpp"

namespace weft::msl {

/// What an entry point takes from the pipeline and gives to it.
class Stage {
 public:
  Stage(const ir::Module& module, bool draws_points);

  /// The structures of a vertex or fragment function's inputs and outputs.
  std::string declarations() const;
  /// The function's attributes and its result type.
  std::string head() const;
  /// Its parameters, other than the bindings.
  std::vector<std::string> parameters() const;
  /// The statements that start it.
  std::vector<std::string> prologue() const;

  /// The expression for a `builtin_value` or a `stage_input`.
  std::string read(const ir::Node& node) const;
  /// The statement for a `stage_output`.
  std::string write(const ir::Node& node, const std::string& value) const;

  /// What the function returns, if the module has outputs.
  static constexpr std::string_view result = "outputs";

 private:
  std::string_view attribute_of(const ir::Node& node) const;

  const ir::Module& module_;
  bool draws_points_;
  std::vector<std::string> input_names_;
  std::vector<std::string> output_names_;
  std::map<std::string_view, std::string> builtins_;  // The type of each attribute that is read.
};

}  // namespace weft::msl
