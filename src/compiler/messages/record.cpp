#include "compiler/messages/record.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/ir/term.hpp"
#include "compiler/messages/draft.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::messages {
namespace {

using namespace ir;

bool is_message(const Node& node) { return node.op == Op::print || node.op == Op::assert_; }

// The messages that can run. One that an override has turned off then costs nothing.
class Census {
 public:
  explicit Census(const Module& module) {
    called_.insert(&module.entry());
    for (auto next = module.functions.rbegin(); next != module.functions.rend(); ++next) {
      if (called_.contains(*next)) visit((*next)->body);
    }
  }

  std::unordered_set<const Node*> live;
  bool prints = false;

 private:
  void visit(const Block& block) {
    for (const Node* node : block) {
      const bool is_decided =
          (node->op == Op::if_ || node->op == Op::assert_) && node->operands[0]->is_constant();
      const bool holds = is_decided && node->operands[0]->bits() != 0;
      if (is_message(*node) && !holds) live.insert(node);
      prints |= node->op == Op::print;
      if (node->op == Op::call) called_.insert(node->callee);
      for (std::size_t i = 0; i < node->blocks.size(); ++i) {
        if (!is_decided || holds == (i == 0)) visit(node->blocks[i]);
      }
    }
  }

  std::unordered_set<const Function*> called_;
};

Node* add_log(Module& module, std::uint32_t words) {
  Types& types = module.types;
  const Type* counter = types.atomic(Scalar::u32);
  const Type* records = types.array(types.scalar(Scalar::u32), words - failure_word);
  const Type* type =
      types.structure("Log", {{"used", counter}, {"failed", counter}, {"records", records}});
  return module.add_global("__log", Space::storage, type);
}

class Recorder {
 public:
  Recorder(Builder& builder, Node* log, Table& table)
      : builder_(builder), log_(log), table_(table) {}

  // Once the log is full the count stands still, and so cannot wrap.
  void print(const Node& call) {
    Node* used = builder_.member(log_, used_word);
    const Term room = number(print_room);
    when(term(builder_.op(Op::atomic_load, {used})).apply(Op::less_equal, room), [&] {
      const std::vector<Node*> words = record_of(call);
      const Term size = number(static_cast<std::uint32_t>(words.size()));
      const Term start = term(builder_.op(Op::atomic_add, {used, size}));
      const Term place = start + number(prints_word - failure_word);
      const Term fits = (start + size).apply(Op::less_equal, room);
      when(fits, [&] { write(place, words); });
      when(~fits & (start < room), [&] { write(place, {number(0)}); });
    });
  }

  void check(const Node& call) {
    when(~term(call.operands[0]), [&] {
      Node* failed =
          builder_.op(Op::atomic_exchange, {builder_.member(log_, failed_word), number(1)});
      when(term(failed).equals(number(0)), [&] { write(number(0), record_of(call)); });
    });
  }

 private:
  Term term(Node* node) const { return {builder_, node}; }
  Term number(std::uint32_t value) const { return term(builder_.u32(value)); }

  template <class Fill>
  void when(Node* condition, const Fill& fill) {
    builder_.inside(builder_.statement(Op::if_, {condition})->blocks[0], fill);
  }

  void write(Term place, const std::vector<Node*>& words) const {
    Node* records = builder_.member(log_, failure_word);
    for (std::uint32_t i = 0; i < words.size(); ++i) {
      builder_.store(builder_.element(records, place + number(i)), words[i]);
    }
  }

  void add_words(Term scalar, std::vector<Node*>& words) const {
    Types& types = builder_.types();
    if (is_half(scalar.type().scalar)) scalar = scalar.as(Scalar::f32);
    const std::uint32_t bits = bit_width(scalar.type().scalar);
    if (bits < 32) {
      words.push_back((bits == 1 ? scalar : scalar.as(integer_of(bits, false))).as(Scalar::u32));
    } else if (bits == 32) {
      words.push_back(builder_.bitcast(scalar, types.scalar(Scalar::u32)));
    } else {
      const Term halves = term(builder_.bitcast(scalar, types.vector(Scalar::u32, 2)));
      words.push_back(halves.part(0));
      words.push_back(halves.part(1));
    }
  }

  std::vector<Node*> record_of(const Node& call) {
    Draft draft = draft_message(builder_, call);
    table_.messages.push_back(std::move(draft.message));
    Types& types = builder_.types();
    const Term group =
        term(builder_.builtin_value(BuiltinValue::workgroup_id, types.vector(Scalar::u32, 3)));
    std::vector<Node*> words{number(static_cast<std::uint32_t>(table_.messages.size())),
                             group.part(0), group.part(1), group.part(2),
                             scalar_builtin(builder_, BuiltinValue::local_invocation_index)};
    for (Node* scalar : draft.scalars) add_words(term(scalar), words);
    return words;
  }

  Builder& builder_;
  Node* log_;
  Table& table_;
};

}  // namespace

Table record_messages(Module& module) {
  const Census census(module);
  if (census.live.empty()) return {};
  Table table{.workgroup_size = module.workgroup_size,
              .log_words = prints_word + (census.prints ? print_room : 0)};
  Node* log = add_log(module, table.log_words);
  passes::rewrite(module, [&](Builder& builder, Node& node) -> Node* {
    if (!census.live.contains(&node)) return &node;
    Recorder recorder(builder, log, table);
    node.op == Op::print ? recorder.print(node) : recorder.check(node);
    return node.op == Op::print ? nullptr : &node;
  });
  return table;
}

void drop_messages(Module& module) {
  bool any = false;
  walk(module, [&](const Node& node) { any |= is_message(node); });
  if (!any) return;
  passes::rewrite(module, [](Builder&, Node& node) { return is_message(node) ? nullptr : &node; });
}

}  // namespace weft::messages
