#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/zsl/tree.hpp"

namespace weft::zsl {

/// What a name inside a function stands for.
struct Variable {
  enum class Kind : std::uint8_t { local, out, input, push, buffer, shared };

  Kind kind = Kind::local;
  Declaration* declaration = nullptr;
  Type type;  ///< Of a buffer or shared array, that of an element as it is stored.
  const std::vector<std::pair<std::string_view, Type>>* fields = nullptr;  ///< Of a push block.
  bool is_mutable = true;
  bool is_atomic = false;  ///< Whether an atomic function is given the array anywhere.

  bool is_array() const { return kind == Kind::buffer || kind == Kind::shared; }
  /// The type of an element in expressions: half floats are only stored.
  Type loaded() const {
    return {ir::is_float(type.scalar) ? Scalar::f32 : type.scalar, type.width, type.is_matrix};
  }
};

/// Recursive descent over ZSL's grammar. Statements have no terminator: each ends at the first
/// token that cannot continue it. It throws at the first fault.
class Parser {
 public:
  Parser(const wgsl::Reporter& reporter, wgsl::Program& program);

  void parse();

 private:
  struct Push {
    Declaration* declaration = nullptr;
    std::vector<std::pair<std::string_view, Type>> fields;
  };
  struct Function {
    Declaration* declaration = nullptr;
    std::vector<Variable> parameters;
    Type result = no_value;
  };
  /// The state of the function or entry point that is being read.
  struct Body {
    Declaration* function = nullptr;
    std::string_view stage;  ///< "compute", "vertex" or "fragment"; empty for a `fn`.
    std::vector<Type> results;
    Declaration* outputs = nullptr;    ///< The structure that holds several results.
    std::vector<Statement*> prologue;  ///< Goes before the first statement.
    std::map<std::uint64_t, Declaration*> reals;
    std::map<std::string_view, Declaration*> builtins;
    std::unordered_set<std::string_view> atomic_names;
    std::unordered_set<const Declaration*> loaded, stored;
    std::vector<Statement*> barriers;
    bool may_diverge = false;  ///< Whether only some invocations may come to this point.
    bool has_returned = false;
  };

  // parser.cpp: tokens, names and types.
  const wgsl::Token& peek(std::size_t ahead = 0) const;
  bool at(std::string_view text) const { return peek().text == text; }
  Word advance();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void expected(std::string_view what) const;
  Word identifier();
  std::uint32_t integer();
  void close_angle();
  std::optional<Type> type_named(Word name, bool is_stored);
  Type type(bool is_stored = false);
  const Variable* find(std::string_view name) const;
  void bind(const Variable& variable);
  void unbind_to(std::size_t count);
  [[noreturn]] void refuse_unknown(Word name) const;

  // parse_item.cpp
  void item();
  void push_block();
  Declaration* begin_function(std::string_view stage);
  void end_function();
  void function();
  void entry_point(const wgsl::Attributes& attributes);
  void entry_parameter();
  Variable array_variable(Variable::Kind kind, Word name, const Type& element, Expression* count);
  Typed builtin_input(Word name, std::string_view builtin, const Type& type);
  wgsl::Attributes location(std::uint32_t number, const Type& type, bool passed, Location where);
  void stage_results();

  // parse_statement.cpp
  Statement* block(bool is_body = false);
  Statement* statement(bool may_be_tail);
  Statement* let_statement();
  Statement* shared_statement();
  Statement* if_statement();
  Statement* for_statement();
  Statement* return_statement(Location where);
  bool at_assignment() const;
  Statement* assignment();
  Statement* store(const Variable& array, Expression* position, const Typed& value, Word name);
  Expression* condition();

  // parse_expression.cpp
  Typed expression(int least_precedence = 0);
  Typed combine(Word sign, Symbol symbol, Typed left, Typed right);
  Typed unary();
  Typed postfix(Typed base);
  Typed swizzle(const Typed& base, Word letters);
  Typed primary();
  Typed number();
  Typed variable(Word name);
  Expression* position();
  Expression* element(const Variable& array, Expression* position, Location where);
  Typed load(const Variable& array, Expression* position, Location where);

  // parse_call.cpp
  Typed call(Word name);
  std::vector<Typed> arguments(Word name, std::size_t least, std::size_t most);
  Typed call_function(Word name, const Function& function);
  Typed construct(Word name, const Type& type);
  Typed classify(Word name);
  Typed atomic(Word name, std::string_view builtin, std::size_t values);
  Typed dot_f32(Word name);
  Typed dot_of_arrays(Word name);
  const Variable& array_argument(Word function);

  const wgsl::Reporter& reporter_;
  wgsl::Program& program_;
  Tree tree_;
  std::vector<wgsl::Token> tokens_;
  std::size_t position_ = 0;
  std::unordered_map<std::string_view, Location> items_;
  std::unordered_map<std::string_view, Push> pushes_;
  std::unordered_map<std::string_view, Function> functions_;
  std::unordered_map<std::string_view, std::vector<Variable>> variables_;  ///< Innermost last.
  std::vector<std::string_view> bound_;
  Body body_;
  bool has_entry_point_ = false;
  bool divergent_subgroups_ = false;
  std::uint32_t expression_depth_ = 0;
  std::uint32_t block_depth_ = 0;
};

}  // namespace weft::zsl
