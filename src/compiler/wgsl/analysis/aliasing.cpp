#include "compiler/wgsl/analysis/aliasing.hpp"

#include <algorithm>
#include <unordered_map>
#include <vector>

namespace weft::wgsl {
namespace {

using ir::Node;
using ir::Op;

// How memory is used, as a set of bits.
using Use = std::uint8_t;
constexpr Use reads = 1;
constexpr Use writes = 2;

bool conflict(Use a, Use b) { return a != 0 && b != 0 && ((a | b) & writes) != 0; }

// A texture or a sampler is a pointer only in the IR.
bool is_pointer(const Node* value) {
  return value->type->is_pointer() && !value->type->is_handle();
}

using Unreachable = std::unordered_map<const ir::Function*, ir::Block>;

class AliasAnalysis {
 public:
  AliasAnalysis(const Reporter& reporter, const Unreachable& unreachable)
      : reporter_(reporter), unreachable_(unreachable) {}

  void run(std::span<ir::Function* const> functions) {
    bool passes_pointers = false;
    for (const ir::Function* function : functions) {
      walk_all(*function, [&](const Node& node) {
        if (node.op != Op::call) return;
        for (Node* argument : node.operands) {
          if (!is_pointer(argument)) continue;
          passes_pointers = true;
          const Node* root = ir::root_of(argument);
          if (root->op != Op::global) continue;
          passed_globals_.try_emplace(root, passed_globals_.size());
          reporter_.require_within(limits::passed_globals, passed_globals_.size(), node.location);
        }
      });
    }
    if (!passes_pointers) return;
    for (const ir::Function* function : functions) {
      current_ = &global_uses_[function];
      current_->resize(passed_globals_.size());
      walk_all(*function, [&](const Node& node) { visit(node); });
    }
  }

 private:
  template <class Visit>
  void walk_all(const ir::Function& function, const Visit& each) const {
    ir::walk(function.body, each);
    ir::walk(unreachable_.at(&function), each);
  }

  void visit(const Node& node) {
    if (node.op == Op::call) return visit_call(node);
    const Use use =
        (ir::reads_memory(node.op) ? reads : 0) | (ir::writes_memory(node.op) ? writes : 0);
    if (use != 0) record(ir::root_of(node.operands[0]), use);
  }

  void record(const Node* root, Use use) {
    if (root->op == Op::parameter) parameter_uses_[root] |= use;
    const auto global = passed_globals_.find(root);
    if (global != passed_globals_.end()) (*current_)[global->second] |= use;
  }

  void visit_call(const Node& call) {
    const std::vector<Use>& by_callee = global_uses_[call.callee];
    std::unordered_map<const Node*, Use> by_arguments;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      if (!is_pointer(call.operands[i])) continue;
      const Node* root = ir::root_of(call.operands[i]);
      const Node* parameter = call.callee->parameters[i];
      const Use use = parameter_uses_[parameter];
      const auto [earlier, is_first] = by_arguments.try_emplace(root, use);
      earlier->second |= use;
      if (!is_first && (earlier->second & writes) != 0) {
        reporter_.fail(call.location, "'{}' gets two pointers into '{}', and writes through one",
                       call.callee->name, root->name);
      }
      if (root->op == Op::global && conflict(use, by_callee[passed_globals_[root]])) {
        reporter_.fail(call.location,
                       "'{}' uses '{}' both by name and through the pointer '{}', and writes to it",
                       call.callee->name, root->name, parameter->name);
      }
      record(root, use);
    }
    for (std::size_t i = 0; i < by_callee.size(); ++i) (*current_)[i] |= by_callee[i];
  }

  const Reporter& reporter_;
  const Unreachable& unreachable_;
  // Only a global that is passed somewhere can have a second name, so only these are tracked.
  std::unordered_map<const Node*, std::size_t> passed_globals_;
  std::unordered_map<const ir::Function*, std::vector<Use>> global_uses_;
  std::unordered_map<const Node*, Use> parameter_uses_;
  std::vector<Use>* current_ = nullptr;
};

}  // namespace

void check_aliasing(const Reporter& reporter, std::span<ir::Function* const> functions,
                    const Unreachable& unreachable) {
  AliasAnalysis(reporter, unreachable).run(functions);
}

}  // namespace weft::wgsl
