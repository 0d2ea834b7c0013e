#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/emit/c/cpp_types.hpp"
#include "compiler/emit/c/printer.hpp"

namespace weft::emit {

/// What OpenCL C and the dialects of C++ share. They have no module-scope variables that belong to
/// one launch or one invocation, so the entry point declares them all, and each function takes
/// those that it uses as further parameters.
class CppPrinter : public Printer {
 protected:
  /// A module-scope variable.
  struct Variable {
    std::string name;
    bool is_pointer = false;
  };

  /// `long_arrays` is what the module was lowered with.
  CppPrinter(const ir::Module& module, PrinterOptions options, bool long_arrays);

  /// What spells the dialect's types.
  virtual CppTypes& types() = 0;
  /// The declarations of the parameters through which a function takes `global`.
  virtual std::string parameter_for(const ir::Global& global) = 0;
  /// The declaration of a table of constants, up to its name.
  virtual std::string table_head(const ir::Type& type) = 0;
  /// The address space of what `pointer` points at, with a blank after it; empty if there are none.
  virtual std::string space_of(ir::Node& /*pointer*/) { return {}; }

  /// The place that a pointer parameter called `name` stands for. In C++ it is a reference.
  virtual std::string referent_of(const std::string& name) { return name; }
  /// The argument through which a function is given `global`.
  virtual std::string argument_for(const ir::Global& global) { return variable_of(global).name; }
  /// The expression for an `array_length`.
  virtual std::string array_length(const ir::Node& node) const;

  /// Names a variable, and makes the expression for it.
  void name_global(const ir::Global& global, bool is_pointer);
  /// Names them all. The pointers are those in storage, and the bindings that `in_buffer` marks.
  void name_globals(const std::vector<bool>& in_buffer);
  const Variable& variable_of(const ir::Global& global) const {
    return variables_.at(global.pointer);
  }
  /// The name of the length of the runtime-sized array that ends `global`.
  std::string length_of(const ir::Node* global) const;
  /// The type of that length.
  std::string_view length_type() const { return long_arrays_ ? "u64" : "u32"; }
  /// The type that a variable is declared with, or for a runtime-sized array that of its slots.
  std::string declared_type(const ir::Global& global);
  bool is_written(const ir::Global& global) const { return written_.contains(global.pointer); }
  /// Counts as written the variable that `pointer` leads into.
  void note_written(ir::Node* pointer) { written_.insert(root_of(pointer)); }
  /// Whether a binding that overlaps no other may be `restrict`, which lets loads move and use the
  /// read-only cache. It would also let written values stay in registers across a barrier.
  bool may_restrict(const ir::Global& global) const {
    return !synchronizes_ || !is_written(global);
  }

  /// Prints a function other than the entry point. `last` is a further parameter, or empty.
  void print_function(const ir::Function& function, std::string_view specifiers,
                      std::string_view last = "");
  /// Declares a private variable in the entry point.
  void declare_private(const ir::Global& global);
  /// A call. `last` is a further argument, or empty.
  std::string call(const ir::Node& node, std::vector<std::string> arguments,
                   std::string_view last = "");
  /// The expression for a `member`, `element`, `extract` or `index`.
  std::string part(const ir::Node& node, const std::vector<std::string>& operands);

  std::string type_name(const ir::Type& type) override { return types().name(type); }
  std::string constant(const ir::Node& node) override;

  /// The structures and tables that the code printed so far needs.
  std::string declarations() { return types().declarations() + tables_; }

 private:
  bool long_arrays_;
  bool synchronizes_ = false;
  std::unordered_set<const ir::Node*> written_;
  std::unordered_map<const ir::Node*, Variable> variables_;
  std::unordered_map<const ir::Function*, std::string> functions_;
  std::map<std::pair<const ir::Type*, std::vector<ir::Bits>>, std::string> table_names_;
  std::string tables_;
};

}  // namespace weft::emit
