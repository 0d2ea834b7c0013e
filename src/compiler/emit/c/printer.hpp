#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/emit/c/names.hpp"
#include "compiler/ir/module.hpp"

namespace weft::emit {

/// Where the C-like languages differ in their statements.
struct PrinterOptions {
  bool has_goto = true;  ///< If not, a loop's continuing part is printed before its body.
  bool line_directives = true;
  /// Whether a short test and step go in the head of a loop. `operation` must then print no line.
  bool loop_clauses = false;
};

/// Prints the bodies of a lowered module's functions in a C-like language, with `#line` directives
/// that lead back to the source. A dialect derives from it, and supplies types, constants,
/// operations and declarations.
class Printer {
 public:
  Printer(const Printer&) = delete;
  Printer& operator=(const Printer&) = delete;
  virtual ~Printer() = default;

 protected:
  explicit Printer(const ir::Module& module, PrinterOptions options = {});

  /// The dialect's name for a type.
  virtual std::string type_name(const ir::Type& type) = 0;
  /// An expression for a constant.
  virtual std::string constant(const ir::Node& node) = 0;
  /// An expression for an instruction other than a jump, a variable, a load, a store or one with
  /// blocks, given its operands' expressions. For a pointer, it is the place pointed at. Any
  /// expression can take a postfix operator without further parentheses.
  virtual std::string operation(const ir::Node& node, const std::vector<std::string>& operands) = 0;

  /// An expression for the zero of a type; by default as C++ writes it.
  virtual std::string zero(const ir::Type& type) { return type_name(type) + "{}"; }

  /// The expression for a `load` from `place`.
  virtual std::string loaded(const ir::Node& /*load*/, std::string place) { return place; }

  /// Lets a dialect print an instruction by itself, and says whether it has.
  virtual bool print_instead(const ir::Node& /*node*/) { return false; }

  /// Hooks around an instruction that has blocks. `enter` runs before the statements of each.
  virtual void before(const ir::Node& /*owner*/) {}
  virtual void enter(const ir::Node& /*owner*/, std::size_t /*block*/) {}
  virtual void after(const ir::Node& /*owner*/) {}

  /// The expression that stands for a value, or the place that a pointer points at.
  std::string text_of(const ir::Node& value);
  /// Sets the expression for a global or a parameter.
  void define(const ir::Node& value, std::string text) { texts_[value.id] = std::move(text); }
  /// An identifier for a value: after the user's name for it, where there is one.
  std::string identifier(const ir::Node& value);
  /// The module-scope variables that `function` uses, itself or through calls, in their order.
  const std::vector<const ir::Global*>& globals_of(const ir::Function& function) const {
    return globals_.at(&function);
  }

  /// Prints the statements of a block.
  void print(const ir::Block& block);
  /// Prints one line, which belongs to the source line last given to `locate`.
  void line(std::string_view text);
  /// Prints `head` and an opening brace, and indents what follows.
  void open(std::string_view head);
  /// Ends the indentation with a closing brace.
  void close();
  void locate(Location where);

  const ir::Module& module_;
  Names names_;
  std::string code_;

 private:
  struct Uses {
    std::uint32_t count = 0;
    const ir::Block* block = nullptr;  // of the last use
  };
  struct Loop {
    const ir::Node* node;
    bool has_continuing = false;  // after the body
    bool jumps_to_label = false;
  };

  void count_uses(const ir::Block& block);
  void find_globals(const ir::Function& function);
  void print(const ir::Block& nodes, const ir::Block& block);
  std::string expression(const ir::Node& node);
  void define_in_place(const ir::Block& nodes);
  void print_value(const ir::Node& node, const ir::Block& block);
  void print_variable(const ir::Node& node);
  void print_control(const ir::Node& node);
  void print_nested(const ir::Node& owner, std::size_t block);
  void print_if(const ir::Node& node);
  void print_loop(const ir::Node& node);
  void print_rotated_loop(const ir::Node& node);
  void print_switch(const ir::Node& node);
  void print_continue();

  PrinterOptions style_;
  std::vector<std::string> texts_;
  std::vector<Uses> uses_;
  std::unordered_map<const ir::Function*, std::vector<const ir::Global*>> globals_;
  std::vector<Loop> loops_;
  std::size_t depth_ = 0;
  std::uint32_t temporaries_ = 0;
  std::uint32_t source_file_ = 0;   // as `Location` counts them
  std::uint32_t source_line_ = 0;   // that the next line belongs to
  std::uint32_t counted_line_ = 0;  // that the target's compiler would give it
};

/// `parts` with commas between them.
std::string comma_separated(const std::vector<std::string>& parts);

/// `expression` without parentheses that enclose all of it.
std::string_view bare(std::string_view expression);

}  // namespace weft::emit
