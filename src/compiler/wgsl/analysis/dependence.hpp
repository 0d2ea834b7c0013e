#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "compiler/ir/module.hpp"

namespace weft::wgsl {

/// A value, or a point of control flow, in a `DependenceGraph`. Vertex 0 depends on nothing.
using Vertex = std::uint32_t;

/// What each value and each point of one function depends on.
class DependenceGraph {
 public:
  /// A new vertex. With a `cause`, it differs between invocations because that instruction does.
  Vertex add(const ir::Node* cause = nullptr) {
    vertices_.push_back({cause});
    return static_cast<Vertex>(vertices_.size() - 1);
  }
  void depend(Vertex from, Vertex on);
  /// A vertex that depends on just these two.
  Vertex both(Vertex a, Vertex b);

  const ir::Node* cause(Vertex vertex) const { return vertices_[vertex].cause; }
  /// `start` and all that it depends on, but for what was found since the last `forget`.
  std::vector<Vertex> find_new(Vertex start);
  void forget() { ++search_; }

 private:
  struct Entry {
    const ir::Node* cause = nullptr;
    std::uint32_t last_edge = 0;
    std::uint32_t search = 0;
  };
  struct Edge {
    Vertex on = 0;
    std::uint32_t previous = 0;
  };

  std::vector<Entry> vertices_{1};
  std::vector<Edge> edges_{1};
  std::uint32_t search_ = 1;
};

/// The vertex of what each of a function's variables holds, during a walk in program order.
/// Paths are joined through a log of changes, at a cost that does not grow with the number of
/// variables that stay as they were.
class VariableStates {
 public:
  /// A place where paths meet. Joins are opened before any of their paths forks, and are closed
  /// in the reverse order; the number is one's place among those that are open.
  using Join = std::size_t;

  explicit VariableStates(DependenceGraph& graph) : graph_(graph) {}

  Vertex get(const ir::Node* variable) const;
  void set(const ir::Node* variable, Vertex vertex);

  Join open();
  /// Leads the present path to `join`.
  void arrive(Join join);
  bool is_reached(Join join) const { return joins_[join].reached; }
  /// Goes on from the last join opened, or from where it was opened if no path came to it.
  void close();

 private:
  struct Change {
    const ir::Node* variable;
    Vertex before;
  };
  struct State {
    Vertex vertex = 0;
    std::size_t closed = 0;  // The number of the last `close` that set it.
  };
  struct Meeting {
    std::size_t start = 0;  // Of its part of the log.
    std::size_t seen = 0;   // The changes before this are in `merged`.
    bool reached = false;
    std::unordered_map<const ir::Node*, Vertex> merged;
  };

  DependenceGraph& graph_;
  std::vector<Meeting> joins_;
  std::unordered_map<const ir::Node*, State> states_;
  std::vector<Change> log_;
  std::size_t closes_ = 0;
};

}  // namespace weft::wgsl
