#include "compiler/wgsl/analysis/uniformity.hpp"

#include <algorithm>
#include <string>
#include <unordered_set>
#include <utility>

#include "compiler/ir/collectives.hpp"
#include "compiler/ir/texture.hpp"
#include "compiler/ir/tiles.hpp"
#include "compiler/wgsl/analysis/dependence.hpp"

// Each function gets a graph of what its values and its control flow depend on. A collective
// operation demands that nothing it depends on can differ between invocations. What a function
// depends on from outside, its inputs, is summed up for its callers to resolve.

namespace weft::wgsl {
namespace {

using ir::Node;
using ir::Op;

// A function's inputs are its first vertices: the control flow of the call, then each parameter's
// value and, for a pointer to a function's variable, what that holds.
constexpr Vertex call_input = 1;
Vertex value_input(std::size_t parameter) { return static_cast<Vertex>(2 + 2 * parameter); }
Vertex contents_input(std::size_t parameter) { return value_input(parameter) + 1; }

struct Demand {
  Vertex vertex = 0;
  Severity severity = Severity::off;
  const Node* collective = nullptr;
  bool is_for_operand = false;  // Of the collective, and not for the control flow around it.
  const Node* site = nullptr;   // The collective, or the call that leads to it.
};

// What something that a function gives back depends on.
struct Output {
  const Node* cause = nullptr;
  std::vector<Vertex> inputs;
};

struct Contract {
  std::vector<Demand> demands;  // On inputs.
  Output result;
  std::vector<Output> contents;  // By parameter.
};

// One pass over all functions, for one of the two scopes.
struct Analysis {
  Reporter& reporter;
  const std::unordered_map<const Node*, Severity>& collectives;
  ir::Family family;           // Of the operations that make demands.
  std::vector<Vertex> values;  // By node id.
  std::unordered_map<const ir::Function*, Contract> contracts;

  bool is_subgroup_scope() const { return family == ir::Family::subgroup; }
};

// Derivatives are judged in the same scope as barriers.
ir::Family scope_of(const Node& node) {
  if (ir::is_subgroup_matrix_op(node.op)) return ir::Family::subgroup;
  if (ir::is_tile_op(node.op)) return ir::Family::barrier;
  return ir::takes_derivatives(node) ? ir::Family::barrier : ir::family_of(node.op);
}

bool is_local_pointer(const Node* node) {
  return node->type->is_pointer() && node->type->space == ir::Space::function;
}

bool is_same_across_subgroup(Op op) {
  return (op >= Op::subgroup_add && op <= Op::subgroup_xor) || op == Op::subgroup_all ||
         op == Op::subgroup_any || op == Op::subgroup_ballot || op == Op::subgroup_broadcast ||
         op == Op::subgroup_broadcast_first;
}

bool can_differ(const Node& node, bool within_subgroup) {
  if (node.op == Op::builtin_value) {
    using enum ir::BuiltinValue;
    const auto which = static_cast<ir::BuiltinValue>(node.literals[0]);
    return which != workgroup_id && which != num_workgroups && which != subgroup_size &&
           which != num_subgroups && !(within_subgroup && which == subgroup_id);
  }
  if (node.op == Op::load || node.op == Op::load_run) {
    return !is_local_pointer(node.operands[0]) &&
           node.operands[0]->type->access != ir::Access::read;
  }
  if (node.op == Op::workgroup_matrix_accumulate) return true;
  if (node.op == Op::stage_input || ir::takes_derivatives(node)) return true;
  if (ir::is_workgroup_scan(node.op)) return true;
  if (node.op == Op::texture_load) {
    return ir::TextureCall(node).info().access == TextureAccess::read_write;
  }
  const ir::Family family = ir::family_of(node.op);
  if (family != ir::Family::subgroup) return family == ir::Family::atomic;
  return !(within_subgroup && is_same_across_subgroup(node.op));
}

std::string description_of(const Node& cause) {
  if (cause.op == Op::builtin_value) {
    return std::string(ir::name_of(static_cast<ir::BuiltinValue>(cause.literals[0])));
  }
  if (cause.op == Op::stage_input) return formatted("the input '{}'", cause.name);
  if (cause.op != Op::load && cause.op != Op::load_run) {
    return formatted("the result of {}", ir::function_name_of(cause));
  }
  return formatted("what is read from '{}'", ir::root_of(cause.operands[0])->name);
}

std::string complaint(const Reporter& reporter, const Demand& demand, const Node& cause) {
  const auto line_of = [&](const Node& node) {
    return reporter.line_of(node.location, demand.site->location);
  };
  const Node& collective = *demand.collective;
  const std::string_view name = ir::function_name_of(collective);
  const std::string subject = demand.site == &collective
                                  ? formatted("'{}'", name)
                                  : formatted("'{}' ({}, reached through '{}')", name,
                                              line_of(collective), demand.site->callee->name);
  const bool reads_workgroup =
      cause.op == Op::load && cause.operands[0]->type->space == ir::Space::workgroup;
  const std::string_view advice =
      ir::is_subgroup_matrix_op(collective.op)
          ? "; 'diagnostic(off, subgroup_matrix_uniformity);' allows this"
      : ir::family_of(collective.op) == ir::Family::subgroup
          ? "; 'diagnostic(off, subgroup_uniformity);' allows this"
      : ir::takes_derivatives(collective)
          ? "; 'diagnostic(off, derivative_uniformity);' allows this"
      : reads_workgroup ? "; workgroupUniformLoad gives a uniform value"
                        : "";
  return formatted("{} needs {} depends on {} ({}), which can differ between invocations{}",
                   subject,
                   demand.is_for_operand ? "a uniform argument, but its value"
                                         : "uniform control flow, but whether it runs",
                   description_of(cause), line_of(cause), advice);
}

class FunctionAnalysis {
 public:
  FunctionAnalysis(Analysis& analysis, const ir::Function& function)
      : analysis_(analysis), function_(function) {}

  Contract run() {
    const std::vector<Node*>& parameters = function_.parameters;
    while (graph_.add() + 1 < value_input(parameters.size())) continue;
    result_ = graph_.add();
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      value(parameters[i]) = value_input(i);
      variables_.set(parameters[i], contents_input(i));
      contents_.push_back(graph_.add());
    }
    if (visit(function_.body).goes_on) leave();
    Contract contract{.demands = resolve_demands(), .result = output(result_)};
    for (const Vertex vertex : contents_) contract.contents.push_back(output(vertex));
    return contract;
  }

 private:
  using Join = VariableStates::Join;

  struct Exits {
    bool goes_on = false;
    bool breaks = false;
    bool continues = false;
    bool returns = false;

    void include(Exits other) {
      goes_on |= other.goes_on;
      breaks |= other.breaks;
      continues |= other.continues;
      returns |= other.returns;
    }
  };

  Vertex& value(const Node* node) { return analysis_.values[node->id]; }

  Exits visit(const ir::Block& block) {
    Exits exits{.goes_on = true};
    for (const Node* node : block) {
      exits.goes_on = false;
      exits.include(visit(*node));
      if (!exits.goes_on) break;
    }
    return exits;
  }

  Exits visit(const Node& node) {
    switch (node.op) {
      case Op::if_:
      case Op::switch_: return visit_branches(node);
      case Op::loop: return visit_loop(node);
      case Op::break_: variables_.arrive(break_target_); return {.breaks = true};
      case Op::continue_: variables_.arrive(continue_target_); return {.continues = true};
      case Op::return_:
        graph_.depend(result_, graph_.both(flow_, operands(node)));
        leave();
        return {.returns = true};
      case Op::call: visit_call(node); break;
      case Op::variable: variables_.set(&node, graph_.both(flow_, operands(node))); break;
      case Op::store: visit_store(node); break;
      default: visit_operation(node);
    }
    return {.goes_on = true};
  }

  Vertex operands(const Node& node) {
    Vertex all = 0;
    for (const Node* operand : node.operands) all = graph_.both(all, value(operand));
    return all;
  }

  void leave() {
    for (std::size_t i = 0; i < contents_.size(); ++i) {
      const Node* parameter = function_.parameters[i];
      if (is_local_pointer(parameter)) graph_.depend(contents_[i], variables_.get(parameter));
    }
  }

  void assign(Node* pointer, Vertex assigned) {
    const Node* root = ir::root_of(pointer);
    assigned = graph_.both(flow_, assigned);
    variables_.set(root, root == pointer ? assigned : graph_.both(assigned, variables_.get(root)));
  }

  void visit_store(const Node& store) {
    if (is_local_pointer(store.operands[0])) assign(store.operands[0], operands(store));
  }

  void visit_operation(const Node& node) {
    Vertex result = 0;
    if (can_differ(node, analysis_.is_subgroup_scope())) {
      result = graph_.add(&node);
    } else if (!is_same_across_subgroup(node.op) && !ir::is_workgroup_reduction(node.op)) {
      result = operands(node);
    }
    if (node.op == Op::load && is_local_pointer(node.operands[0])) {
      result = graph_.both(result, variables_.get(ir::root_of(node.operands[0])));
    }
    value(&node) = result;
    if (scope_of(node) != analysis_.family) return;
    const auto found = analysis_.collectives.find(&node);
    if (found == analysis_.collectives.end()) return;
    demands_.push_back({flow_, found->second, &node, false, &node});
    if (ir::is_subgroup_matrix_op(node.op)) {
      demands_.push_back({operands(node), found->second, &node, true, &node});
    } else if (node.op == Op::workgroup_matrix_accumulate) {
      const Vertex offsets = graph_.both(value(node.operands[1]), value(node.operands[2]));
      demands_.push_back({offsets, found->second, &node, true, &node});
    }
    if (node.op == Op::workgroup_uniform_load ||
        (node.op >= Op::subgroup_shuffle_xor && node.op <= Op::subgroup_shuffle_down)) {
      demands_.push_back({value(node.operands.back()), found->second, &node, true, &node});
    }
  }

  // The caller's vertex for one of the callee's inputs.
  Vertex supplied(const Node& call, Vertex input) {
    if (input == call_input) return flow_;
    const std::size_t number = (input - value_input(0)) / 2;
    Node* argument = call.operands[number];
    return input == value_input(number)
               ? value(argument)
               : graph_.both(value(argument), variables_.get(ir::root_of(argument)));
  }

  Vertex supplied(const Node& call, const Output& output) {
    const Vertex vertex = graph_.add(output.cause);
    for (const Vertex input : output.inputs) graph_.depend(vertex, supplied(call, input));
    return vertex;
  }

  void visit_call(const Node& call) {
    const Contract& contract = analysis_.contracts[call.callee];
    for (Demand demand : contract.demands) {
      demand.vertex = supplied(call, demand.vertex);
      demand.site = &call;
      demands_.push_back(demand);
    }
    value(&call) = supplied(call, contract.result);
    std::vector<std::pair<Node*, Vertex>> written;
    for (std::size_t i = 0; i < call.operands.size(); ++i) {
      if (!is_local_pointer(call.operands[i])) continue;
      written.emplace_back(call.operands[i], supplied(call, contract.contents[i]));
    }
    for (const auto& [pointer, vertex] : written)
      assign(pointer, graph_.both(vertex, value(pointer)));
  }

  Exits visit_branches(const Node& node) {
    const Vertex before = flow_;
    const Vertex inside = graph_.both(flow_, operands(node));
    const Join after = variables_.open();
    const Join outer_target = break_target_;
    if (node.op == Op::switch_) break_target_ = after;
    Exits exits;
    Vertex ends = 0;
    for (const ir::Block& block : node.blocks) {
      variables_.open();  // Nothing arrives there, so closing it undoes the block's changes.
      flow_ = inside;
      const Exits own = visit(block);
      if (own.goes_on) variables_.arrive(after);
      exits.include(own);
      ends = graph_.both(ends, flow_);
      variables_.close();
    }
    variables_.close();
    break_target_ = outer_target;
    if (node.op == Op::switch_) exits.goes_on |= std::exchange(exits.breaks, false);
    // Invocations meet again only after a statement that none of them can jump out of.
    flow_ = exits.breaks || exits.continues || exits.returns ? ends : before;
    return exits;
  }

  // Gives each variable that `loop` can change a vertex for its value at the start of any round.
  std::vector<std::pair<const Node*, Vertex>> open_rounds(const Node& loop) {
    std::vector<std::pair<const Node*, Vertex>> rounds;
    std::unordered_set<const Node*> seen;
    const auto find_changes = [&](const Node& node) {
      if (node.op == Op::variable) seen.insert(&node);
      if (node.op != Op::store && node.op != Op::call) return;
      for (Node* operand : node.operands) {
        if (!is_local_pointer(operand) || !seen.insert(ir::root_of(operand)).second) continue;
        const auto [variable, vertex] = rounds.emplace_back(ir::root_of(operand), graph_.add());
        graph_.depend(vertex, variables_.get(variable));
        variables_.set(variable, vertex);
      }
    };
    for (const ir::Block& block : loop.blocks) ir::walk(block, find_changes);
    return rounds;
  }

  Exits visit_loop(const Node& loop) {
    const Vertex before = flow_;
    const Vertex round = flow_ = graph_.add();
    graph_.depend(round, before);
    const std::vector<std::pair<const Node*, Vertex>> rounds = open_rounds(loop);
    const Join after = variables_.open();
    const Join continuing = variables_.open();
    const Join outer_break = std::exchange(break_target_, after);
    const Join outer_continue = std::exchange(continue_target_, continuing);
    Exits exits = visit(loop.blocks[0]);
    if (exits.goes_on) variables_.arrive(continuing);
    const bool repeats = variables_.is_reached(continuing);
    variables_.close();
    if (repeats) {
      exits.include(visit(loop.blocks[1]));
      graph_.depend(round, flow_);
      for (const auto& [variable, vertex] : rounds) graph_.depend(vertex, variables_.get(variable));
    }
    variables_.close();
    break_target_ = outer_break;
    continue_target_ = outer_continue;
    if (!exits.returns) flow_ = before;
    return {.goes_on = exits.breaks, .returns = exits.returns};
  }

  bool is_input(Vertex vertex) const { return vertex >= call_input && vertex < result_; }

  // Reports the demands that fail here, and returns those that fall on inputs.
  std::vector<Demand> resolve_demands() {
    std::stable_sort(demands_.begin(), demands_.end(),
                     [](const Demand& a, const Demand& b) { return a.severity > b.severity; });
    std::vector<Demand> passed_on;
    for (Demand& demand : demands_) {
      const Node* cause = nullptr;
      for (const Vertex vertex : graph_.find_new(demand.vertex)) {
        if (cause == nullptr) cause = graph_.cause(vertex);
        demand.vertex = vertex;
        if (is_input(vertex)) passed_on.push_back(demand);
      }
      if (cause == nullptr) continue;
      analysis_.reporter.report(demand.severity, demand.site->location,
                                complaint(analysis_.reporter, demand, *cause));
    }
    return passed_on;
  }

  Output output(Vertex start) {
    graph_.forget();
    Output result;
    for (const Vertex vertex : graph_.find_new(start)) {
      if (result.cause == nullptr) result.cause = graph_.cause(vertex);
      if (is_input(vertex)) result.inputs.push_back(vertex);
    }
    return result;
  }

  Analysis& analysis_;
  const ir::Function& function_;
  DependenceGraph graph_;
  VariableStates variables_{graph_};
  Vertex flow_ = call_input;  // Whether control reaches the instruction at hand.
  Vertex result_ = 0;         // The first vertex after the inputs.
  std::vector<Vertex> contents_;
  Join break_target_ = 0;
  Join continue_target_ = 0;
  std::vector<Demand> demands_;
};

}  // namespace

void check_uniformity(Reporter& reporter, const ir::Module& module,
                      std::span<ir::Function* const> functions,
                      const std::unordered_map<const ir::Node*, Severity>& collectives) {
  for (const ir::Family family : {ir::Family::barrier, ir::Family::subgroup}) {
    const auto is_of_family = [&](const auto& entry) { return scope_of(*entry.first) == family; };
    if (std::none_of(collectives.begin(), collectives.end(), is_of_family)) continue;
    Analysis analysis{reporter, collectives, family, std::vector<Vertex>(module.node_count())};
    for (const ir::Function* function : functions) {
      analysis.contracts[function] = FunctionAnalysis(analysis, *function).run();
    }
  }
}

}  // namespace weft::wgsl
