#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "compiler/wgsl/syntax/literal.hpp"
#include "compiler/wgsl/syntax/token.hpp"

// The syntax tree. Its names are views of the source text, and `Program` owns its nodes.

namespace weft {
class Number;
}  // namespace weft

namespace weft::wgsl {

struct Declaration;
struct Statement;

/// A value, a type or an enumerant such as `read_write`: the grammar does not tell them apart.
/// The first operands of `binary`, `index` and `member` nodes can chain without limit, so walk
/// them with a loop; the parser bounds all other nesting.
struct Expression {
  enum class Kind : std::uint8_t {
    literal,
    string,  // name, as it is written, with its quotes
    name,    // name<template_arguments>
    call,    // name<template_arguments>(operands)
    unary,   // symbol operands[0]
    binary,  // operands[0] symbol operands[1]
    index,   // operands[0][operands[1]]
    member,  // operands[0].name
  };

  Kind kind = Kind::literal;
  Symbol symbol = Symbol::end;
  Location location;
  Literal literal;
  std::string_view name;
  std::vector<Expression*> template_arguments;
  std::vector<Expression*> operands;
  /// What a `name` or `call` refers to, once resolved; null for a predeclared or unknown name.
  const Declaration* target = nullptr;

  /// Whether this applies something to the expression on its left.
  bool is_link() const { return kind >= Kind::binary; }
};

/// A word whose meaning depends on where it stands, as an extension's name does.
struct Word {
  std::string_view text;
  Location location;
};

/// `@name(...)`, or a directive. `@builtin`, `@interpolate`, `@diagnostic` and the directives
/// have `words`; all others have `arguments`.
struct Attribute {
  std::string_view name;
  Location location;
  std::vector<Expression*> arguments;
  std::vector<Word> words;
};
using Attributes = std::vector<Attribute>;

/// One branch of an `if`, with its condition (none for `else`), or one clause of a `switch`, with
/// its selectors (null for `default`).
struct Clause {
  Location location;
  std::vector<Expression*> tests;
  Statement* body = nullptr;
};

struct Statement {
  enum class Kind : std::uint8_t {
    block,        // { statements }
    declaration,  // declaration
    assignment,   // target symbol value, with no target for `_`, and no value for `++` and `--`
    call,         // value
    if_,          // clauses
    switch_,      // switch value { clauses }
    loop,         // loop { body's statements, continuing }
    for_,         // for (initial; value; continuing) body; also `while`
    break_,
    break_if,  // break if value
    continue_,
    return_,  // return value
    discard,
  };

  Kind kind = Kind::block;
  Symbol symbol = Symbol::end;
  Location location;
  Attributes attributes;
  Expression* target = nullptr;
  Expression* value = nullptr;
  Declaration* declaration = nullptr;
  Statement* initial = nullptr;
  Statement* body = nullptr;
  Statement* continuing = nullptr;
  std::vector<Statement*> statements;
  std::vector<Clause> clauses;
};

struct Declaration {
  enum class Kind : std::uint8_t {
    const_,
    override_,
    let,
    var,
    parameter,
    member,
    alias,
    structure,
    function,
    const_assert,
  };

  Kind kind = Kind::const_;
  bool is_global = false;
  std::uint32_t number = 0;  ///< Its place among all the program's declarations, in source order.
  std::string_view name;
  Location location;
  Attributes attributes;
  std::vector<Expression*> template_arguments;  ///< A variable's address space and access mode.
  Expression* type = nullptr;                   ///< For a function, of its result.
  Expression* value = nullptr;                  ///< The initializer, or what is asserted.
  std::vector<Declaration*> members;            ///< For a function, its parameters.
  Attributes result_attributes;
  Statement* body = nullptr;
  /// For a global, once resolved: each mention in it of a global.
  std::vector<const Expression*> uses;
  bool is_parameter = false;      ///< An `override alias` or an `override const`.
  const Number* given = nullptr;  ///< The host's value for an `override const`.
};

/// A global that an import makes visible, under `name`, in the file where that stands.
struct ImportedName {
  Word name;
  const Declaration* declaration = nullptr;
  bool by_wildcard = false;
};

struct Program {
  Attributes directives;
  std::vector<Declaration*> globals;  ///< In source order, file after file.
  std::vector<ImportedName> imported;

  std::deque<Expression> expressions;
  std::deque<Statement> statements;
  std::deque<Declaration> declarations;
};

/// The attribute called `name`, or null.
inline const Attribute* find_attribute(const Attributes& attributes, std::string_view name) {
  for (const Attribute& attribute : attributes) {
    if (attribute.name == name) return &attribute;
  }
  return nullptr;
}

}  // namespace weft::wgsl
