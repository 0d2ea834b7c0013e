#include "compiler/passes/ranges.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace weft::passes {
namespace {

using namespace ir;

// Conditions are followed through this many `!`, `&` and `|`.
constexpr int max_condition_depth = 6;

Bits all_bits(Scalar scalar) { return ~Bits{0} >> (64 - bit_width(scalar)); }

Bits greatest(Scalar scalar) { return all_bits(scalar) >> (is_signed(scalar) ? 1 : 0); }

bool ends_in_jump(const Block& block) { return !block.empty() && is_jump(block.back()->op); }

// The variable, or the buffer of a binding array, that a runtime-sized array ends.
const Node* buffer_of(const Node* array) {
  return array->op == Op::member ? array->operands[0] : array;
}

// What is known of an integer.
struct Fact {
  Bits most = ~Bits{0};          // its bits, read as unsigned, are at most this
  const Node* within = nullptr;  // it is less than the length of this buffer's runtime-sized array
};

class Analysis {
 public:
  explicit Analysis(const Module& module) : module_(module), facts_(module.node_count()) {}

  std::unordered_set<const Node*> safe;

  void visit(const Block& block) {
    const std::size_t first_change = changes_.size();
    for (const Node* node : block) {
      if (node->type->is_scalar() && is_integer(node->type->scalar)) {
        const Bits bound = bound_of(*node);
        if (bound <= greatest(node->type->scalar)) facts_[node->id].most = bound;
      }
      if (is_in_bounds(*node)) safe.insert(node);
      if (node->op == Op::if_) {
        visit_branches(*node);
      } else {
        for (const Block& nested : node->blocks) visit(nested);
      }
    }
    undo_to(first_change);
  }

 private:
  Bits most(const Node* value) const {
    if (value->is_constant()) return value->bits();
    return std::min(facts_[value->id].most, all_bits(value->type->scalar));
  }

  bool is_natural(const Node* value) const { return most(value) <= greatest(value->type->scalar); }

  Bits builtin_bound(const Node& value, Bits component) const {
    switch (static_cast<BuiltinValue>(value.literals[0])) {
      case BuiltinValue::local_invocation_id: return module_.workgroup_size[component] - 1;
      case BuiltinValue::local_invocation_index:
      case BuiltinValue::subgroup_id: return module_.invocations() - 1;
      default: return ~Bits{0};
    }
  }

  // A bound that the type cannot hold means that nothing is known, so wrapping needs no other care.
  Bits bound_of(const Node& node) const {
    constexpr Bits unknown = ~Bits{0};
    const std::vector<Node*>& in = node.operands;
    if (node.op == Op::builtin_value) return builtin_bound(node, 0);
    if (node.op == Op::extract && in[0]->op == Op::builtin_value) {
      return builtin_bound(*in[0], node.literals[0]);
    }
    if (node.op == Op::convert) {
      return !is_float(in[0]->type->scalar) && is_natural(in[0]) ? most(in[0]) : unknown;
    }
    if (family_of(node.op) != Family::componentwise || in.size() < 2) return unknown;
    const Bits a = most(in[0]);
    const Bits b = most(in[1]);
    if (node.op == Op::bit_and) return std::min(a, b);
    if (!is_natural(in[0]) || !is_natural(in[1])) return unknown;
    const Bits constant = in[1]->is_constant() ? b : 0;
    const Bits shift = constant % bit_width(node.type->scalar);
    switch (node.op) {
      case Op::add: return a + b < a ? unknown : a + b;
      case Op::multiply: return a != 0 && b > unknown / a ? unknown : a * b;
      case Op::divide: return a / std::max<Bits>(constant, 1);
      case Op::remainder: return std::min(a, std::max<Bits>(b, 1) - 1);
      case Op::shift_right: return a >> shift;
      case Op::shift_left:
        return in[1]->is_constant() && a <= unknown >> shift ? a << shift : unknown;
      case Op::bit_or:
      case Op::bit_xor: return (a | b) == 0 ? 0 : unknown >> std::countl_zero(a | b);
      case Op::min: return std::min(a, b);
      case Op::max:
      case Op::select: return std::max(a, b);
      default: return unknown;
    }
  }

  bool is_in_bounds(const Node& node) const {
    const Type* run = run_type_of(node);
    if (node.op != Op::element && node.op != Op::index && run == nullptr) return false;
    Node* base = node.operands[0];
    const Node* index = node.operands[1];
    const Type& type = node.op == Op::index ? *base->type : *base->type->element;
    if (type.is_runtime_array())
      return run == nullptr && facts_[index->id].within == buffer_of(base);
    return is_natural(index) && most(index) < type.count / (run == nullptr ? 1 : run->count);
  }

  void visit_branches(const Node& node) {
    for (const bool taken : {true, false}) {
      const std::size_t first_change = changes_.size();
      assume(node.operands[0], taken);
      visit(node.blocks[taken ? 0 : 1]);
      undo_to(first_change);
    }
    if (ends_in_jump(node.blocks[0])) assume(node.operands[0], false);
    if (ends_in_jump(node.blocks[1])) assume(node.operands[0], true);
  }

  void assume(const Node* condition, bool holds, int depth = 0) {
    const Op op = condition->op;
    const std::vector<Node*>& in = condition->operands;
    if (depth == max_condition_depth) return;
    if (op == Op::bit_not) {
      assume(in[0], !holds, depth + 1);
    } else if (op == (holds ? Op::bit_and : Op::bit_or)) {
      for (const Node* side : in) assume(side, holds, depth + 1);
    } else if (op >= Op::less && op <= Op::greater_equal && is_integer(in[0]->type->scalar)) {
      const bool in_order = (op == Op::less || op == Op::less_equal) == holds;
      const bool strictly = (op == Op::less || op == Op::greater) == holds;
      assume_below(in[in_order ? 0 : 1], in[in_order ? 1 : 0], strictly);
    }
  }

  void assume_below(const Node* low, const Node* high, bool strictly) {
    if (!is_natural(low)) return;
    Fact fact = facts_[low->id];
    // `high` is at least `low`, so it is not negative either.
    const Bits limit = std::min(most(high), greatest(high->type->scalar));
    fact.most = std::min(fact.most, limit - (strictly && limit != 0 ? 1 : 0));
    if (strictly && high->op == Op::array_length) fact.within = buffer_of(high->operands[0]);
    changes_.emplace_back(low->id, std::exchange(facts_[low->id], fact));
  }

  void undo_to(std::size_t count) {
    for (; changes_.size() > count; changes_.pop_back()) {
      facts_[changes_.back().first] = changes_.back().second;
    }
  }

  const Module& module_;
  std::vector<Fact> facts_;
  std::vector<std::pair<std::uint32_t, Fact>> changes_;  // to undo when a condition's scope ends
};

}  // namespace

std::unordered_set<const Node*> find_safe_indexing(const Module& module) {
  Analysis analysis(module);
  for (const Function* function : module.functions) analysis.visit(function->body);
  return std::move(analysis.safe);
}

}  // namespace weft::passes
