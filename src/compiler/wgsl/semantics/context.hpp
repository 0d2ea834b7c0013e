#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "compiler/ir/builder.hpp"
#include "compiler/wgsl/reporter.hpp"
#include "compiler/wgsl/syntax/ast.hpp"

// The files of this folder check a resolved program and build its IR in the same walk.

namespace weft::wgsl {

using ir::Node;
using ir::Op;
using ir::Scalar;
using ir::Type;

/// The earliest time at which WGSL lets an expression be evaluated. The builder may fold a later
/// one too, such as a `let` of a constant, but then by the rules of run time, with no faults.
enum class Stage : std::uint8_t { constant, override_, runtime };

/// What an expression gives.
struct Value {
  enum class Form : std::uint8_t {
    value,
    reference,  ///< `node` points at the memory that the expression names.
    component,  ///< A reference into a vector, whose address cannot be taken.
  };

  Node* node = nullptr;
  Stage stage = Stage::runtime;
  Location location;
  Form form = Form::value;

  bool is_reference() const { return form != Form::value; }
  /// The value's type, or the type that a reference stores.
  const Type* type() const { return is_reference() ? node->type->element : node->type; }
};

/// What a checked declaration stands for.
struct Entity {
  Value value;                         ///< Of a const, override, let, var or parameter.
  const Type* type = nullptr;          ///< Of an alias or a structure.
  ir::Function* function = nullptr;    ///< Of a function.
  std::uint32_t call_depth = 0;        ///< Of a function: its longest chain of calls.
  ir::Global global;                   ///< Of a module-scope variable.
  std::vector<StageVariable> inputs;   ///< Of a vertex or fragment entry point.
  std::vector<StageVariable> outputs;  ///< Of a vertex or fragment entry point.
};

/// What decides where a type may be used.
struct TypeFacts {
  std::uint32_t depth = 0;
  bool constructible = false;  ///< Whole values can be made, loaded and passed.
  bool has_boolean = false;
  bool has_atomic = false;
  bool has_runtime_array = false;
  bool has_subgroup_matrix = false;
};

/// The declarations, by number, that a `continue` can skip on its way to `continuing`.
struct Bypassed {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// The state of one walk over a program.
struct Context {
  Context(Reporter& reporter, const Program& program, ir::Module& module)
      : reporter(reporter),
        program(program),
        types(module.types),
        builder(module, &discarded),
        entities(program.declarations.size()) {}

  Reporter& reporter;
  const Program& program;
  ir::Types& types;
  /// Takes the instructions that are checked but never run.
  ir::Block discarded;
  /// Those of them that stand in each function, since WGSL's rules hold there too.
  std::unordered_map<const ir::Function*, ir::Block> unreachable;
  ir::Builder builder;
  std::vector<Entity> entities;  ///< By declaration number.

  std::set<std::string_view> enabled;  ///< By `enable` directives.
  /// False while a program is only checked; an override's node is then not a constant.
  bool overrides_known = false;
  /// True in an operand that `&&` or `||` is known to skip, where no value can be at fault.
  bool skipped = false;
  const Declaration* global = nullptr;  ///< The one being checked.
  std::vector<Bypassed> bypassed;       ///< One for each enclosing `continuing`.
  std::uint32_t branch_depth = 0;
  std::uint32_t expression_depth = 0;

  Severity subgroup_uniformity = Severity::error;    ///< By the nearest diagnostic filter.
  Severity derivative_uniformity = Severity::error;  ///< Likewise.
  Severity matrix_uniformity = Severity::error;      ///< Likewise.
  /// The operations that must run in uniform control flow, and what it means if one may not.
  std::unordered_map<const Node*, Severity> collectives;

  std::unordered_map<const Type*, TypeFacts> facts;
  std::map<std::pair<const Node*, Scalar>, Node*> converted_tables;
  std::uint64_t constant_scalars = 0;

  Entity& entity(const Declaration& declaration) { return entities[declaration.number]; }
  /// Whether WGSL's rules for constant operands apply to `value`.
  bool is_known(const Value& value) const {
    return value.stage != Stage::runtime && value.node->is_constant() && !skipped;
  }
  /// Notes that `node` takes derivatives, for which all the fragments of a quad must reach it.
  void require_quads(const Node& node) {
    if (derivative_uniformity != Severity::off) collectives[&node] = derivative_uniformity;
  }
  /// The builder, ready to make the nodes of the expression or statement at `where`.
  ir::Builder& at(Location where) {
    builder.location = where;
    builder.fault = ir::Fault::none;
    return builder;
  }
  template <class... Arguments>
  [[noreturn]] void fail(Location where, fmt::format_string<Arguments...> pattern,
                         Arguments&&... arguments) const {
    reporter.fail(where, pattern, std::forward<Arguments>(arguments)...);
  }
};

}  // namespace weft::wgsl
