#include "compiler/wgsl/semantics/statement.hpp"

#include <algorithm>
#include <unordered_set>

#include "compiler/wgsl/semantics/assignment.hpp"
#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/call.hpp"
#include "compiler/wgsl/semantics/continuing.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/declaration.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using Kind = Statement::Kind;

// The ways in which a statement can end: the specification's behaviours, as a set of bits.
using Exits = unsigned;
constexpr Exits goes_on = 1;
constexpr Exits breaks = 2;
constexpr Exits continues = 4;
constexpr Exits returns = 8;

// An `else if` chain nests this many branches, and then starts again beside them.
constexpr std::size_t nested_branches = 32;

class BodyLowering {
 public:
  BodyLowering(Context& context, const Declaration& function, const Type* result)
      : context_(context), builder_(context.builder), function_(function), result_(result) {}

  void run() {
    const Exits exits = statement(*function_.body);
    if (result_->is(Type::Kind::none)) return;
    if ((exits & goes_on) != 0) {
      context_.fail(function_.location, "'{}' must return {}, but can end without a 'return'",
                    function_.name, shown(result_));
    }
    // A chain in several pieces hides from the IR that one of its branches always runs.
    if (has_split_chain_ && builder_.block->back()->op != Op::return_) {
      builder_.statement(Op::return_, {builder_.zero(result_)});
    }
  }

 private:
  // A statement that a jump inside it refers to, or that bars jumps.
  struct Enclosure {
    enum class Part : std::uint8_t { loop, switch_, continuing } part;
    const Statement* last = nullptr;  // Of `continuing`: the one place for `break if`.
    std::optional<std::uint32_t> first_bypassed;
  };
  using Part = Enclosure::Part;

  Exits statement(const Statement& statement) {
    check_attributes(context_, statement.attributes, Place::statement);
    const Attribute* unroll = find_attribute(statement.attributes, "unroll");
    if (unroll != nullptr && statement.kind != Kind::loop && statement.kind != Kind::for_) {
      context_.fail(unroll->location, "@unroll must stand before a loop");
    }
    const FilterScope filters(context_, statement.attributes);
    switch (statement.kind) {
      case Kind::block: return sequence(statement.statements);
      case Kind::declaration:
        lower_declaration(context_, *statement.declaration);
        next_declaration_ = statement.declaration->number + 1;
        return goes_on;
      case Kind::assignment: lower_assignment(context_, statement); return goes_on;
      case Kind::call: lower_call_statement(context_, *statement.value); return goes_on;
      case Kind::if_: return if_statement(statement);
      case Kind::switch_: return switch_statement(statement);
      case Kind::loop:
      case Kind::for_: return loop(statement);
      case Kind::break_: return break_statement(statement);
      case Kind::break_if: return break_if(statement);
      case Kind::continue_: return continue_statement(statement);
      case Kind::return_: return return_statement(statement);
      default: context_.at(statement.location).statement(Op::discard); return goes_on;
    }
  }

  Exits sequence(const std::vector<Statement*>& statements) {
    Exits exits = goes_on;
    for (const Statement* next : statements) {
      if ((exits & goes_on) != 0) {
        exits = (exits & ~goes_on) | statement(*next);
      } else {
        builder_.inside(context_.discarded, [&] { statement(*next); });
      }
    }
    return exits;
  }

  template <class Fill>
  Exits nested(ir::Block& block, Location where, Fill&& fill) {
    const Nesting nesting(context_.reporter, limits::branch_nesting, context_.branch_depth, where);
    Exits exits = 0;
    builder_.inside(block, [&] { exits = fill(); });
    return exits;
  }

  Exits nested(ir::Block& block, const Statement& body) {
    return nested(block, body.location, [&] { return statement(body); });
  }

  Node* condition(const Expression& expression) {
    const Type* boolean = context_.types.scalar(Scalar::boolean);
    return converted(context_, lower_value(context_, expression), boolean, "a condition").node;
  }

  // Nests `clauses`; if none of them is taken, sets the variable `unmatched`, where there is one.
  Exits branches(std::span<const Clause> clauses, Node* unmatched) {
    if (clauses.empty()) {
      if (unmatched == nullptr) return goes_on;
      builder_.store(unmatched, builder_.boolean(true));
      return 0;
    }
    const Clause& first = clauses[0];
    if (first.tests.empty()) return statement(*first.body);
    Node* test = condition(*first.tests[0]);
    Node* branch = context_.at(first.location).statement(Op::if_, {test});
    const Exits taken = nested(branch->blocks[0], *first.body);
    return taken | nested(branch->blocks[1], first.location,
                          [&] { return branches(clauses.subspan(1), unmatched); });
  }

  Exits if_statement(const Statement& statement) {
    const std::size_t piece = context_.branch_depth < 2 * nested_branches ? nested_branches : 2;
    Exits exits = 0;
    Node* pending = nullptr;
    for (std::span<const Clause> rest = statement.clauses; !rest.empty();) {
      const std::span<const Clause> clauses = rest.first(std::min(piece, rest.size()));
      rest = rest.subspan(clauses.size());
      const Location where = clauses[0].location;
      const Type* boolean = context_.types.scalar(Scalar::boolean);
      Node* unmatched = rest.empty() ? nullptr : context_.at(where).variable(boolean);
      if (pending == nullptr) {
        exits = branches(clauses, unmatched);
      } else {
        has_split_chain_ = true;
        Node* guard = context_.at(where).statement(Op::if_, {builder_.load(pending)});
        exits |= nested(guard->blocks[0], where, [&] { return branches(clauses, unmatched); });
      }
      pending = unmatched;
    }
    return exits;
  }

  // The selector with the type that it shares with the cases, and then each case's value.
  std::vector<Value> switch_values(const Statement& statement) {
    std::vector<Value> values{lower_value(context_, *statement.value)};
    require_integer(context_, values[0], "a switch's selector");
    const Type* type = values[0].type();
    for (const Clause& clause : statement.clauses) {
      for (const Expression* test : clause.tests) {
        if (test == nullptr) continue;
        values.push_back(lower_value(context_, *test));
        require_integer(context_, values.back(), "a case");
        require_stage(context_, values.back(), Stage::constant, "a case");
        if (ir::is_abstract(type->scalar)) type = values.back().type();
      }
    }
    if (ir::is_abstract(type->scalar)) type = context_.types.scalar(Scalar::i32);
    for (Value& value : values) value = converted(context_, value, type, "a case");
    std::unordered_set<ir::Bits> seen;
    for (const Value& value : std::span(values).subspan(1)) {
      if (seen.insert(value.node->bits()).second) continue;
      context_.fail(value.location, "the case {} is given twice", shown_scalar(*value.node));
    }
    return values;
  }

  const Clause& default_clause(const Statement& statement) const {
    const Clause* found = nullptr;
    for (const Clause& clause : statement.clauses) {
      for (const Expression* test : clause.tests) {
        if (test != nullptr) continue;
        if (found != nullptr) context_.fail(clause.location, "'default' is given twice");
        found = &clause;
      }
    }
    if (found == nullptr) context_.fail(statement.location, "a switch needs a 'default' clause");
    return *found;
  }

  Exits switch_statement(const Statement& statement) {
    const std::vector<Value> values = switch_values(statement);
    const Clause& fallback = default_clause(statement);
    check_attributes(context_, statement.body->attributes, Place::statement);
    const FilterScope filters(context_, statement.body->attributes);
    Node* node = context_.at(statement.location).statement(Op::switch_, {values[0].node});
    node->blocks.resize(statement.clauses.size());
    enclosures_.push_back({Part::switch_});
    Exits exits = 0;
    std::size_t next_value = 1;
    std::size_t next_block = 0;
    for (const Clause& clause : statement.clauses) {
      const std::size_t block = &clause == &fallback ? node->blocks.size() - 1 : next_block++;
      for (const Expression* test : clause.tests) {
        if (test == nullptr) continue;
        const ir::Bits bits = values[next_value++].node->bits();
        if (&clause != &fallback) node->literals.insert(node->literals.end(), {bits, block});
      }
      exits |= nested(node->blocks[block], *clause.body);
    }
    enclosures_.pop_back();
    return (exits & breaks) != 0 ? (exits & ~breaks) | goes_on : exits;
  }

  void break_when(Node* test, Location where) {
    Node* branch = context_.at(where).statement(Op::if_, {test});
    builder_.inside(branch->blocks[0], [&] { builder_.statement(Op::break_); });
  }

  Exits loop_body(const Statement& loop) {
    if (loop.value == nullptr) return statement(*loop.body);
    Node* test = condition(*loop.value);
    break_when(context_.at(loop.location).op(Op::bit_not, {test}), loop.location);
    return breaks | statement(*loop.body);
  }

  Exits continuing(const Statement& loop, ir::Block& block) {
    const std::vector<Statement*>& statements = loop.continuing->statements;
    Enclosure& enclosure = enclosures_.back();
    context_.bypassed.push_back(
        {enclosure.first_bypassed.value_or(next_declaration_), next_declaration_});
    enclosure = {Part::continuing, statements.empty() ? nullptr : statements.back()};
    // The filters on a loop's braces reach into `continuing`, which stands within them.
    std::optional<FilterScope> filters;
    if (loop.kind == Kind::loop) filters.emplace(context_, loop.body->attributes);
    const Exits exits = nested(block, *loop.continuing);
    context_.bypassed.pop_back();
    return exits;
  }

  Exits loop(const Statement& loop) {
    if (loop.initial != nullptr) statement(*loop.initial);
    Node* node = context_.at(loop.location).statement(Op::loop);
    if (find_attribute(loop.attributes, "unroll") != nullptr) node->literals = {1};
    builder_.block->pop_back();  // It goes after the variables that `continuing` may need.
    enclosures_.push_back({Part::loop});
    Exits exits = nested(node->blocks[0], loop.location, [&] { return loop_body(loop); });
    if (loop.continuing != nullptr && (exits & (goes_on | continues)) == 0) {
      continuing(loop, context_.discarded);
    } else if (loop.continuing != nullptr) {
      exits |= continuing(loop, node->blocks[1]);
      if (loop.kind == Kind::loop) carry_into_continuing(builder_, *node);
    }
    enclosures_.pop_back();
    builder_.block->push_back(node);
    if ((exits & (breaks | returns)) == 0) {
      context_.fail(loop.location, "this loop never ends: it needs a 'break' or a 'return'");
    }
    return (exits & returns) | ((exits & breaks) != 0 ? goes_on : 0);
  }

  Exits break_statement(const Statement& statement) {
    if (enclosures_.empty()) context_.fail(statement.location, "'break' needs a loop or a switch");
    if (enclosures_.back().part == Part::continuing) {
      context_.fail(statement.location, "'continuing' cannot 'break'; end it with 'break if'");
    }
    context_.at(statement.location).statement(Op::break_);
    return breaks;
  }

  Exits break_if(const Statement& statement) {
    if (enclosures_.empty() || enclosures_.back().last != &statement) {
      context_.fail(statement.location, "'break if' must be the last statement of 'continuing'");
    }
    break_when(condition(*statement.value), statement.location);
    return breaks | goes_on;
  }

  Exits continue_statement(const Statement& statement) {
    const auto loop = std::find_if(enclosures_.rbegin(), enclosures_.rend(),
                                   [](const Enclosure& e) { return e.part != Part::switch_; });
    if (loop == enclosures_.rend()) context_.fail(statement.location, "'continue' needs a loop");
    if (loop->part == Part::continuing) {
      context_.fail(statement.location, "'continuing' cannot 'continue'");
    }
    if (!loop->first_bypassed) loop->first_bypassed = next_declaration_;
    context_.at(statement.location).statement(Op::continue_);
    return continues;
  }

  Exits return_statement(const Statement& statement) {
    for (const Enclosure& enclosure : enclosures_) {
      if (enclosure.part != Part::continuing) continue;
      context_.fail(statement.location, "'continuing' cannot 'return'");
    }
    const bool has_result = !result_->is(Type::Kind::none);
    if (has_result != (statement.value != nullptr)) {
      context_.fail(statement.location, "'{}' must return {}", function_.name,
                    has_result ? shown(result_) : "nothing, as it has no result type");
    }
    std::vector<Node*> operands;
    if (has_result) {
      const Value value = lower_value(context_, *statement.value);
      operands = {converted(context_, value, result_, "the result of", function_.name).node};
    }
    context_.at(statement.location).statement(Op::return_, std::move(operands));
    return returns;
  }

  Context& context_;
  ir::Builder& builder_;
  const Declaration& function_;
  const Type* result_;
  std::vector<Enclosure> enclosures_;
  std::uint32_t next_declaration_ = function_.number + 1 + function_.members.size();
  bool has_split_chain_ = false;
};

}  // namespace

void lower_body(Context& context, const Declaration& function, const Type* result) {
  BodyLowering(context, function, result).run();
}

}  // namespace weft::wgsl
