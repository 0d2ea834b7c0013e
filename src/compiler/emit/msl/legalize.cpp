#include "compiler/emit/msl/legalize.hpp"

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/subgroups.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::msl {
namespace {

using namespace ir;

constexpr std::uint32_t widest_subgroup = 64;

// A subgroup operation on a 64-bit integer, in terms of those on parts of it.
class WideOperation {
 public:
  WideOperation(Builder& builder, const Node& node)
      : builder_(builder), node_(node), value_(Term(builder, node.operands[0]).as(Scalar::u64)) {}

  Node* build() const {
    if (!is_subgroup_arithmetic(node_.op)) return by_halves(node_.op, value_).as(scalar());
    switch (combining_step(node_.op)) {
      case Op::add: return sum().as(scalar());
      case Op::multiply: return product().as(scalar());
      case Op::min:
      case Op::max: return extreme().as(scalar());
      default: return by_halves(node_.op, value_).as(scalar());
    }
  }

 private:
  Scalar scalar() const { return node_.type->scalar; }
  Term u32(std::uint32_t number) const { return value_.with(builder_.u32(number)); }
  Term field(Term value, std::uint32_t first) const {
    return (value >> u32(first)).as(Scalar::u32);
  }
  Term placed(Term part, std::uint32_t first) const { return part.as(Scalar::u64) << u32(first); }

  Term by_halves(Op op, Term value) const {
    const auto apply = [&](std::uint32_t first) {
      std::vector<Node*> operands = node_.operands;
      operands[0] = field(value, first);
      return placed(value.with(builder_.op(op, std::move(operands))), first);
    };
    const Term low = apply(0);
    return low | apply(32);
  }

  // Fields of 24 bits leave room for the carries of a whole subgroup.
  Term sum() const {
    Term total = value_.integer(0);
    for (const std::uint32_t first : {0U, 24U, 48U}) {
      total = total + placed((field(value_, first) & u32(0xffffff)).apply(node_.op), first);
    }
    return total;
  }

  Term extreme() const {
    const Term high = field(value_, 32).as(integer_of(32, is_signed(scalar())));
    const Term best = high.apply(node_.op);
    const Term worst = u32(node_.op == Op::subgroup_min ? ~0U : 0U);
    const Term low = high.equals(best).choose(field(value_, 0), worst).apply(node_.op);
    return placed(best.as(Scalar::u32), 32) | placed(low, 0);
  }

  // The invocations that are active show their values in turn.
  Term product() const {
    const Term rank = u32(1).apply(Op::subgroup_exclusive_add);
    const Term factors = is_exclusive_scan(node_.op)   ? rank
                         : is_inclusive_scan(node_.op) ? rank + u32(1)
                                                       : u32(1).apply(Op::subgroup_add);
    Node* total = builder_.variable(&value_.type(), value_.integer(1));
    passes::build_loop(builder_, u32(0), widest_subgroup, 1, [&](Node* counter) {
      const Term turn = value_.with(counter);
      const Term shown =
          by_halves(Op::subgroup_or, turn.equals(rank).choose(value_, value_.integer(0)));
      const Term factor = (turn < factors).choose(shown, value_.integer(1));
      builder_.store(total, value_.with(builder_.load(total)) * factor);
    });
    return value_.with(builder_.load(total));
  }

  Builder& builder_;
  const Node& node_;
  Term value_;
};

Node* add_private(Module& module, const Type* type, std::string_view name) {
  Node* variable = module.new_node(Op::global, module.types.pointer(Space::private_, type));
  variable->name = name;
  module.globals.push_back({.pointer = variable});
  return variable;
}

}  // namespace

void narrow_subgroups(Module& module) {
  passes::rewrite(module, [](Builder& builder, Node& node) -> Node* {
    if (family_of(node.op) != Family::subgroup) return &node;
    if (node.op == Op::subgroup_ballot) {
      const Type* word = builder.types().scalar(Scalar::u32);
      node.operands.push_back(builder.builtin_value(BuiltinValue::subgroup_size, word));
    }
    return bit_width(node.type->scalar) == 64 ? WideOperation(builder, node).build() : &node;
  });
}

void hoist_builtins(Module& module) {
  std::map<BuiltinValue, Node*> variables;
  for (Function* function : module.functions) {
    if (function == &module.entry()) continue;
    passes::rewrite(module, *function, [&](Builder& builder, Node& node) {
      if (node.op != Op::builtin_value) return &node;
      const auto which = static_cast<BuiltinValue>(node.literals[0]);
      Node*& variable = variables[which];
      if (variable == nullptr) variable = add_private(module, node.type, name_of(which));
      return builder.load(variable);
    });
  }
  Block prologue;
  Builder builder(module, &prologue);
  for (const auto& [which, variable] : variables) {
    builder.store(variable, builder.builtin_value(which, variable->type->element));
  }
  Block& body = module.entry().body;
  body.insert(body.begin(), prologue.begin(), prologue.end());
}

void guard_discarded_writes(Module& module) {
  const auto writes = [](const Node& node) {
    return node.op == Op::texture_store ||
           (writes_memory(node.op) && node.operands[0]->type->space == Space::storage);
  };
  bool has_discards = false, has_writes = false;
  walk(module, [&](const Node& node) {
    has_discards |= node.op == Op::discard;
    has_writes |= writes(node);
  });
  if (!has_discards || !has_writes) return;
  Node* discarded = add_private(module, module.types.scalar(Scalar::boolean), "discarded");
  passes::rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    if (node.op == Op::discard) builder.store(discarded, builder.boolean(true));
    if (!writes(node)) return &node;
    const Term alive = ~Term(builder, builder.load(discarded));
    if (node.op != Op::texture_store) {
      node.guard = node.guard == nullptr ? alive : alive & alive.with(node.guard);
      return &node;
    }
    builder.inside(builder.statement(Op::if_, {alive})->blocks[0],
                   [&] { builder.statement(node.op, node.operands)->literals = node.literals; });
    return nullptr;
  });
}

}  // namespace weft::msl
