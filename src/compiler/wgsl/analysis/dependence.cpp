#include "compiler/wgsl/analysis/dependence.hpp"

#include <algorithm>
#include <utility>

namespace weft::wgsl {

void DependenceGraph::depend(Vertex from, Vertex on) {
  if (on == 0) return;
  edges_.push_back({on, vertices_[from].last_edge});
  vertices_[from].last_edge = static_cast<std::uint32_t>(edges_.size() - 1);
}

Vertex DependenceGraph::both(Vertex a, Vertex b) {
  if (a == 0 || a == b) return b;
  if (b == 0) return a;
  const Vertex vertex = add();
  depend(vertex, a);
  depend(vertex, b);
  return vertex;
}

std::vector<Vertex> DependenceGraph::find_new(Vertex start) {
  std::vector<Vertex> found;
  const auto reach = [&](Vertex vertex) {
    if (std::exchange(vertices_[vertex].search, search_) != search_) found.push_back(vertex);
  };
  reach(start);
  for (std::size_t next = 0; next < found.size();) {
    const Vertex from = found[next++];
    for (auto edge = vertices_[from].last_edge; edge != 0; edge = edges_[edge].previous) {
      reach(edges_[edge].on);
    }
  }
  return found;
}

Vertex VariableStates::get(const ir::Node* variable) const {
  const auto found = states_.find(variable);
  return found == states_.end() ? 0 : found->second.vertex;
}

void VariableStates::set(const ir::Node* variable, Vertex vertex) {
  Vertex& held = states_[variable].vertex;
  if (held != vertex) log_.push_back({variable, std::exchange(held, vertex)});
}

VariableStates::Join VariableStates::open() {
  joins_.push_back({.start = log_.size(), .seen = log_.size()});
  return joins_.size() - 1;
}

void VariableStates::arrive(Join number) {
  Meeting& join = joins_[number];
  for (; join.seen < log_.size(); ++join.seen) {
    const Change& change = log_[join.seen];
    const auto [merged, is_new] = join.merged.try_emplace(change.variable);
    if (is_new) merged->second = graph_.add();
    if (is_new && join.reached) graph_.depend(merged->second, change.before);
    graph_.depend(merged->second, get(change.variable));
  }
  join.reached = true;
}

// The join's part of the log shrinks to one change for each variable, so that the joins around it
// do not pay again for all that happened inside.
void VariableStates::close() {
  const Meeting& join = joins_.back();
  ++closes_;
  std::size_t kept = join.start;
  for (std::size_t i = join.start; i < log_.size(); ++i) {
    const Change change = log_[i];
    State& state = states_[change.variable];
    if (std::exchange(state.closed, closes_) == closes_) continue;
    const auto merged = join.merged.find(change.variable);
    state.vertex = merged == join.merged.end() ? change.before : merged->second;
    log_[kept++] = change;
  }
  log_.resize(kept);
  for (Meeting& outer : joins_) outer.seen = std::min(outer.seen, join.start);
  joins_.pop_back();
}

}  // namespace weft::wgsl
