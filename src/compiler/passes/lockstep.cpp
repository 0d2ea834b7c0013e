#include "compiler/passes/lockstep.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "compiler/ir/term.hpp"
#include "compiler/passes/divergence.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;
using Functions = std::unordered_set<const Function*>;

// Whether `node` needs other invocations, itself or in its blocks. `meeting` are the functions
// that do.
bool meets(const Node& node, const Functions& meeting) {
  const Family family = family_of(node.op);
  if (family == Family::subgroup || family == Family::barrier) return true;
  return meeting.contains(node.callee) || std::ranges::any_of(node.blocks, [&](const Block& block) {
           return std::ranges::any_of(block, [&](Node* inner) { return meets(*inner, meeting); });
         });
}

// Whether `node` is or has a jump that leaves it.
bool escapes(const Node& node, bool holds_break = false, bool holds_continue = false) {
  if (is_jump(node.op)) {
    return node.op == Op::return_ || !(node.op == Op::break_ ? holds_break : holds_continue);
  }
  holds_break |= node.op != Op::if_;
  holds_continue |= node.op == Op::loop;
  return std::ranges::any_of(node.blocks, [&](const Block& block) {
    return std::ranges::any_of(
        block, [&](const Node* inner) { return escapes(*inner, holds_break, holds_continue); });
  });
}

// Rebuilds one function. Inside a split, the variable `active_` takes the place of control flow.
class Lockstep {
 public:
  Lockstep(Module& module, const Divergence& divergence, const Functions& meeting,
           const LockstepRules& rules)
      : builder_(module), divergence_(divergence), meeting_(meeting), rules_(rules) {}

  void run(Function& function) {
    const Block body = std::exchange(function.body, {});
    builder_.block = &function.body;
    builder_.location = function.location;
    bool parted = divergence_.is_partial(function);
    Node* entered = builder_.boolean(true);
    if (parted) {
      entered = builder_.module.new_node(Op::parameter, entered->type);
      entered->name = "entered";
      function.parameters.push_back(entered);
    }
    active_ = flag("active", entered);
    if (!function.result->is(Type::Kind::none)) result_ = builder_.variable(function.result);
    for (Node* node : body) {
      const bool some_return = divergence_.splits(*node) && escapes(*node);
      add(*node, parted);
      parted |= some_return;
    }
    if (parted && result_ != nullptr) builder_.statement(Op::return_, {builder_.load(result_)});
    rewrite(builder_.module, function, [&](Builder&, Node& node) {
      const auto found = replacements_.find(&node);
      return found == replacements_.end() ? &node : found->second;
    });
  }

 private:
  // The flags of those who wait at the end of a loop or switch, and at a loop's continuing part.
  struct Target {
    Node* left = nullptr;
    Node* continued = nullptr;
  };

  Node* flag(const char* name, Node* initial = nullptr) {
    Node* variable = builder_.variable(builder_.types().scalar(Scalar::boolean), initial);
    variable->name = name;
    return variable;
  }
  Term term(Node* node) { return {builder_, node}; }
  Term read(Node* variable) { return term(builder_.load(variable)); }
  Term active() { return read(active_); }
  // Sets the active invocations aside in `waiting`.
  void park(Node* waiting) {
    if (waiting != nullptr) builder_.store(waiting, read(waiting) | active());
    builder_.store(active_, builder_.boolean(false));
  }
  void keep(Node& node) { builder_.block->push_back(&node); }
  // The node stays until the last step of `run`, which gives its users the new value.
  void replace(Node& node, Node* value) {
    keep(node);
    replacements_[&node] = value;
  }

  void add(const Block& block, bool parted) {
    for (Node* node : block) add(*node, parted);
  }

  void add(Node& node, bool parted) {
    builder_.location = node.location;
    const auto presence = [&]() -> Node* { return parted ? active() : builder_.boolean(true); };
    if (family_of(node.op) == Family::subgroup) {
      return replace(node, rules_.subgroup(builder_, node, presence()));
    }
    if (meeting_.contains(node.callee)) {
      if (divergence_.is_partial(*node.callee)) node.operands.push_back(presence());
      return keep(node);
    }
    if (node.blocks.empty()) return parted ? add_masked(node) : keep(node);
    if (!divergence_.splits(node)) {
      for (Block& nested : node.blocks) {
        const Block before = std::exchange(nested, {});
        builder_.inside(nested, [&] { add(before, false); });
      }
      return keep(node);
    }
    if (!meets(node, meeting_) && !escapes(node)) return parted ? if_active(node) : keep(node);
    if (node.op == Op::if_) flatten_if(node);
    if (node.op == Op::switch_) flatten_switch(node);
    if (node.op == Op::loop) flatten_loop(node);
  }

  void add_masked(Node& node) {
    if (is_jump(node.op)) return add_jump(node);
    // A condition that is no longer a branch may have been what kept an `index` in bounds.
    const bool is_harmless = (is_pure(node.op) && node.op != Op::index) ||
                             node.op == Op::variable || family_of(node.op) == Family::barrier ||
                             (node.op == Op::load && node.operands[0]->op == Op::variable);
    if (is_harmless) return keep(node);
    if (!accesses_memory(node.op)) return if_active(node);
    node.guard = node.guard == nullptr ? active() : active() & term(node.guard);
    keep(node);
  }

  void if_active(Node& node) {
    const bool has_result = !node.type->is(Type::Kind::none);
    Node* result = has_result ? builder_.variable(node.type) : nullptr;
    Node* test = builder_.statement(Op::if_, {active()});
    builder_.inside(test->blocks[0], [&] {
      if (!has_result) return keep(node);
      Node* copy = builder_.append(node.op, node.type, node.operands);
      copy->literals = node.literals;
      copy->callee = node.callee;
      builder_.store(result, copy);
    });
    if (has_result) replace(node, builder_.load(result));
  }

  void add_jump(const Node& node) {
    if (node.op == Op::break_) return park(targets_.back().left);
    if (node.op == Op::continue_) return park(targets_.back().continued);
    if (!node.operands.empty()) {
      Node* guard = active();
      builder_.store(result_, node.operands[0])->guard = guard;
    }
    park(nullptr);
  }

  void flatten_if(const Node& node) {
    const Term entered = active();
    const Term condition = term(node.operands[0]);
    builder_.store(active_, entered & condition);
    add(node.blocks[0], true);
    const Term through = active();
    builder_.store(active_, entered & ~condition);
    add(node.blocks[1], true);
    builder_.store(active_, active() | through);
  }

  void flatten_switch(const Node& node) {
    const Term entered = active();
    const Term selector = term(node.operands[0]);
    Term chosen = term(builder_.u32(static_cast<std::uint32_t>(node.blocks.size() - 1)));
    for (std::size_t i = 0; i + 1 < node.literals.size(); i += 2) {
      chosen = selector.equals(term(builder_.constant(&selector.type(), {node.literals[i]})))
                   .choose(chosen.integer(static_cast<std::int64_t>(node.literals[i + 1])), chosen);
    }
    const Target target{flag("left"), targets_.empty() ? nullptr : targets_.back().continued};
    targets_.push_back(target);
    for (std::int64_t number = 0; const Block& block : node.blocks) {
      builder_.store(active_, entered & chosen.equals(chosen.integer(number++)));
      add(block, true);
      park(target.left);
    }
    targets_.pop_back();
    builder_.store(active_, read(target.left));
  }

  // One test in each iteration is enough. It follows the first way out, which is the usual one.
  void flatten_loop(const Node& node) {
    const bool together = meets(node, meeting_);
    Node* left = flag("left");
    Node* loop = builder_.statement(Op::loop);
    builder_.inside(loop->blocks[0], [&] {
      Node* continued = flag("continued");
      targets_.push_back({left, continued});
      bool tested = false;
      const auto test = [&] {
        if (std::exchange(tested, true)) return;
        Node* stays = active() | read(continued);
        Node* goes_on =
            builder_.statement(Op::if_, {together ? rules_.any(builder_, stays) : stays});
        builder_.inside(goes_on->blocks[1], [&] { builder_.statement(Op::break_); });
      };
      for (Node* inner : node.blocks[0]) {
        const bool leaves = escapes(*inner, false, true);
        add(*inner, true);
        if (leaves) test();
      }
      builder_.store(active_, active() | read(continued));
      builder_.store(continued, builder_.boolean(false));
      add(node.blocks[1], true);
      test();
      targets_.pop_back();
    });
    builder_.store(active_, read(left));
  }

  Builder builder_;
  const Divergence& divergence_;
  const Functions& meeting_;
  const LockstepRules& rules_;
  Node* active_ = nullptr;
  Node* result_ = nullptr;
  std::vector<Target> targets_;
  std::unordered_map<const Node*, Node*> replacements_;
};

}  // namespace

void run_in_lockstep(Module& module, const LockstepRules& rules) {
  const Divergence divergence(module);
  Functions meeting;
  for (Function* function : module.functions) {
    const auto needs_others = [&](const Node* node) { return meets(*node, meeting); };
    if (std::ranges::none_of(function->body, needs_others)) continue;
    Lockstep(module, divergence, meeting, rules).run(*function);
    meeting.insert(function);
  }
}

}  // namespace weft::passes
