#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/ast.hpp"

namespace weft::zsl {

using ir::Scalar;
using wgsl::Declaration;
using wgsl::Expression;
using wgsl::Statement;
using wgsl::Symbol;
using wgsl::Word;

/// As much of a type as it takes to know where ZSL converts a value and WGSL would not.
struct Type {
  Scalar scalar = Scalar::u32;
  std::uint32_t width = 1;  ///< A vector's components, a matrix's side, or 0 for no value.
  bool is_matrix = false;

  bool operator==(const Type&) const = default;
  bool is_scalar() const { return width == 1; }
  bool is_vector() const { return width > 1 && !is_matrix; }
  bool is_number() const { return scalar != Scalar::boolean && width != 0; }
  /// ZSL's spelling.
  std::string name() const;
};

constexpr Type no_value{Scalar::boolean, 0};

/// An expression with its type.
struct Typed {
  Expression* node = nullptr;
  Type type;
  Location location;        ///< Of its first token.
  bool is_literal = false;  ///< An integer as written, which takes the type that it is used with.
};

/// Makes the nodes of WGSL's syntax tree, with each name already bound to its declaration.
class Tree {
 public:
  Tree(const wgsl::Reporter& reporter, wgsl::Program& program)
      : reporter_(reporter), program_(program) {}

  /// The global whose text is being read: it is noted as using the globals that are mentioned.
  Declaration* user = nullptr;

  Declaration* declaration(Declaration::Kind kind, Word name);
  /// Adds a finished declaration to the program's globals.
  Declaration* add_global(Declaration* declaration);
  Statement* statement(Statement::Kind kind, Location where, Expression* value = nullptr);
  Statement* declare(Declaration* declaration);
  Statement* assignment(Expression* target, Expression* value);
  /// `for (var counter = ...; counter < end; counter++) body`.
  Statement* count_up(Declaration* counter, Expression* end, Statement* body);

  Expression* literal(wgsl::Literal value, Location where);
  Expression* u32(std::uint32_t value, Location where) {
    return literal({Scalar::u32, value}, where);
  }
  /// A predeclared name.
  Expression* word(Word name, std::vector<Expression*> template_arguments = {});
  Expression* mention(const Declaration* declaration, Location where);
  /// A call of a built-in function, or of a type or function that `word` or `mention` gave.
  Expression* call(Word name, std::vector<Expression*> operands) {
    return call(word(name), std::move(operands));
  }
  static Expression* call(Expression* callee, std::vector<Expression*> operands);
  Expression* unary(Symbol symbol, Expression* operand, Location where);
  Expression* binary(Symbol symbol, Expression* left, Expression* right, Location where);
  Expression* index(Expression* base, Expression* position);
  Expression* member(Expression* base, Word name);
  Expression* type(const Type& type, Location where);

  /// `value` with the scalars `to`.
  Typed cast(const Typed& value, Scalar to);
  /// `value` as `to`, which it must be but for its kind of number; `role` is for the message.
  Expression* converted(const Typed& value, const Type& to, std::string_view role);
  /// The same, where only an integer literal may be of another kind.
  Expression* exactly(const Typed& value, const Type& to, std::string_view role);

 private:
  Expression* expression(Expression::Kind kind, Location where, std::vector<Expression*> operands);

  const wgsl::Reporter& reporter_;
  wgsl::Program& program_;
};

/// The scalar that two numbers are brought to: f32 before i32 before u32.
Scalar common_scalar(Scalar a, Scalar b);

}  // namespace weft::zsl
