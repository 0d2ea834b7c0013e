#include "compiler/passes/emulate_subgroups.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "compiler/ir/subgroups.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/passes/lockstep.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

// An exchange is a store, one barrier and loads. Exchanges take turns at the two halves of the
// memory, so the barrier of the next one keeps the one after from overwriting what is still read.

namespace weft::passes {
namespace {

using namespace ir;

// What the operations of one module share.
struct Scratch {
  std::uint32_t width = 0;
  std::uint32_t words = 0;  // of the widest operand
  Node* cells = nullptr;    // for each half and word, one for each invocation
  Node* turn = nullptr;     // counts exchanges and votes
  Node* votes = nullptr;    // for each half, the last turn at which anyone was active
};

Term own_index(Builder& builder) {
  return scalar_builtin(builder, BuiltinValue::local_invocation_index);
}

Term next_turn(Builder& builder, const Scratch& scratch) {
  const Term last(builder, builder.load(scratch.turn));
  const Term turn = last + last.integer(1);
  builder.store(scratch.turn, turn);
  return turn;
}

class Emulation {
 public:
  Emulation(Builder& builder, const Scratch& scratch, Node* active)
      : builder_(builder),
        scratch_(scratch),
        invocations_(builder.module.invocations()),
        active_(builder, active),
        own_(own_index(builder)),
        lane_(own_ & number(scratch.width - 1)),
        first_(own_ - lane_) {}

  Node* operator()(const Node& node) {
    if (node.op == Op::subgroup_elect) return lane_.equals(first_active());
    const Term value = term(node.operands[0]);
    const auto amount = [&] { return term(node.operands[1]).as(Scalar::u32); };
    switch (node.op) {
      case Op::subgroup_ballot:
        return builder_.construct(node.type, {ballot(value), number(0), number(0), number(0)});
      case Op::subgroup_all: return ballot(~value).equals(number(0));
      case Op::subgroup_any: return ~ballot(value).equals(number(0));
      case Op::subgroup_broadcast_first: return shuffle(value, first_active());
      case Op::subgroup_broadcast:
      case Op::subgroup_shuffle: return shuffle(value, amount());
      case Op::subgroup_shuffle_xor: return shuffle(value, lane_.apply(Op::bit_xor, amount()));
      case Op::subgroup_shuffle_up: return shuffle(value, lane_ - amount());
      case Op::subgroup_shuffle_down: return shuffle(value, lane_ + amount());
      case Op::quad_broadcast: return shuffle(value, (lane_ & ~number(3)) + amount());
      case Op::quad_swap_x: return shuffle(value, lane_.apply(Op::bit_xor, number(1)));
      case Op::quad_swap_y: return shuffle(value, lane_.apply(Op::bit_xor, number(2)));
      case Op::quad_swap_diagonal: return shuffle(value, lane_.apply(Op::bit_xor, number(3)));
      default: return arithmetic(node.op, value);
    }
  }

 private:
  // Gives the value of a lane of the subgroup.
  using Reader = std::function<Term(Term lane)>;

  Term term(Node* node) const { return {builder_, node}; }
  Term number(std::uint32_t value) const { return term(builder_.u32(value)); }
  Term bitcast(Term value, Scalar to) const {
    return term(builder_.bitcast(value, builder_.types().scalar(to)));
  }

  // Invocations that are not active, and the lanes that a last subgroup lacks, show `absent`.
  Reader exchange(Term value, Term absent) const {
    const Scalar scalar = value.type().scalar;
    const Scalar word = integer_of(bit_width(scalar), false);
    const Term half =
        (next_turn(builder_, scratch_) & number(1)) * number(scratch_.words * invocations_);
    const auto cell = [this, half](Term invocation, std::uint32_t part) {
      return builder_.element(scratch_.cells, half + number(part * invocations_) + invocation);
    };
    const Term bits = bitcast(active_.choose(value, absent), word);
    builder_.store(cell(own_, 0), bits.as(Scalar::u32));
    if (word == Scalar::u64) builder_.store(cell(own_, 1), (bits >> number(32)).as(Scalar::u32));
    builder_.statement(Op::workgroup_barrier);
    return [this, cell, absent, scalar, word](Term lane) {
      const bool all_whole = invocations_ % scratch_.width == 0;
      const Term wanted = first_ + lane;
      const Term source = all_whole ? wanted : wanted.min(number(invocations_ - 1));
      Term found = term(builder_.load(cell(source, 0))).as(word);
      if (word == Scalar::u64) {
        found = found | term(builder_.load(cell(source, 1))).as(word) << number(32);
      }
      found = bitcast(found, scalar);
      return all_whole ? found : wanted.equals(source).choose(found, absent);
    };
  }

  Term shuffle(Term value, Term lane) const {
    return exchange(value, value.integer(0))(lane & number(scratch_.width - 1));
  }

  // Combines the lanes in order, so floats come out the same on each run.
  Term fold(Op op, Term value) const {
    const Op step = combining_step(op);
    const Term neutral = neutral_for(step, value);
    const Reader read = exchange(value, neutral);
    Node* total = builder_.variable(&value.type(), neutral);
    build_loop(builder_, number(0), scratch_.width, 1, [&](Node* index) {
      const Term lane = term(index);
      Term other = read(lane);
      if (is_exclusive_scan(op)) other = (lane < lane_).choose(other, neutral);
      if (is_inclusive_scan(op)) other = (lane_ < lane).choose(neutral, other);
      builder_.store(total, term(builder_.load(total)).apply(step, other));
    });
    return term(builder_.load(total));
  }

  // An empty sum is +0, though only -0 leaves every float as it is.
  Term arithmetic(Op op, Term value) const {
    const Term total = fold(op, value);
    const bool may_be_empty = op == Op::subgroup_exclusive_add && is_float(value.type().scalar);
    return may_be_empty ? total + total.real(0) : total;
  }

  static Term neutral_for(Op step, Term like) {
    const Scalar scalar = like.type().scalar;
    if (step == Op::multiply) return like.integer(1);
    if (is_float(scalar)) {
      return like.real(step == Op::add ? -0.0 : std::numeric_limits<double>::quiet_NaN());
    }
    if (step != Op::min && step != Op::max) return like.integer(step == Op::bit_and ? -1 : 0);
    const Bits least = is_signed(scalar) ? Bits{1} << (bit_width(scalar) - 1) : 0;
    return like.integer(static_cast<std::int64_t>(step == Op::max ? least : ~least));
  }

  Term ballot(Term vote) const { return fold(Op::subgroup_or, vote.as(Scalar::u32) << lane_); }

  Term first_active() const {
    if (static_cast<Node*>(active_)->is_constant()) return number(0);
    return fold(Op::subgroup_min, lane_);
  }

  Builder& builder_;
  const Scratch& scratch_;
  std::uint32_t invocations_;
  Term active_;
  Term own_;
  Term lane_;
  Term first_;
};

Node* any_active(Builder& builder, Scratch& scratch, Node* active) {
  const Term turn = next_turn(builder, scratch);
  if (scratch.votes == nullptr) {
    scratch.votes =
        builder.module.add_global("subgroup_votes", Space::workgroup,
                                  builder.types().array(builder.types().atomic(Scalar::u32), 2));
  }
  Node* vote = builder.element(scratch.votes, turn & turn.integer(1));
  builder.op(Op::atomic_store, {vote, turn})->guard = active;
  builder.statement(Op::workgroup_barrier);
  return turn.equals(turn.with(builder.op(Op::atomic_load, {vote})));
}

void zero_votes(Module& module, Node* votes) {
  Block prologue;
  Builder builder(module, &prologue);
  const Term own = own_index(builder);
  Node* is_first = own.equals(own.integer(0));
  for (const std::uint64_t half : {0U, 1U}) {
    builder.op(Op::atomic_store, {builder.part(votes, half), builder.u32(0)})->guard = is_first;
  }
  builder.statement(Op::workgroup_barrier);
  Block& body = module.entry().body;
  body.insert(body.begin(), prologue.begin(), prologue.end());
}

Node* replace_builtin(Builder& builder, Node& node, std::uint32_t width) {
  if (node.op != Op::builtin_value) return &node;
  const Term size(builder, builder.u32(width));
  switch (static_cast<BuiltinValue>(node.literals[0])) {
    case BuiltinValue::subgroup_invocation_id: return own_index(builder).apply(Op::remainder, size);
    case BuiltinValue::subgroup_id: return own_index(builder) / size;
    case BuiltinValue::subgroup_size: return size;
    case BuiltinValue::num_subgroups:
      return builder.u32((builder.module.invocations() + width - 1) / width);
    default: return &node;
  }
}

}  // namespace

void emulate_subgroups(Module& module, std::uint32_t width) {
  rewrite(module,
          [&](Builder& builder, Node& node) { return replace_builtin(builder, node, width); });
  Scratch scratch{.width = width};
  walk(module, [&](const Node& node) {
    if (family_of(node.op) != Family::subgroup) return;
    scratch.words = std::max(scratch.words, bit_width(node.type->scalar) == 64 ? 2U : 1U);
  });
  if (scratch.words == 0) return;
  const Type* word = module.types.scalar(Scalar::u32);
  scratch.cells = module.add_global(
      "subgroup_cells", Space::workgroup,
      module.types.array(word, std::uint64_t{2} * scratch.words * module.invocations()));
  scratch.turn = module.add_global("subgroup_turn", Space::private_, word);
  const auto subgroup = [&](Builder& builder, const Node& node, Node* active) {
    return Emulation(builder, scratch, active)(node);
  };
  const auto any = [&](Builder& builder, Node* active) {
    return any_active(builder, scratch, active);
  };
  run_in_lockstep(module, {subgroup, any});
  if (scratch.votes != nullptr) zero_votes(module, scratch.votes);
  share_values(module);
  remove_dead_code(module);
}

}  // namespace weft::passes
