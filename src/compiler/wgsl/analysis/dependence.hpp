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
  /// A place where paths meet, opened before any of them forks.
  struct Join {
    std::size_t start = 0;
    std::size_t seen = 0;
    bool reached = false;
    std::unordered_map<const ir::Node*, Vertex> merged;
  };

  explicit VariableStates(DependenceGraph& graph) : graph_(graph) {}

  Vertex get(const ir::Node* variable) const;
  void set(const ir::Node* variable, Vertex vertex);

  std::size_t mark() const { return log_.size(); }
  /// Returns to the state at an earlier `mark`.
  void restore(std::size_t earlier) { close({.start = earlier}); }

  Join open() const { return {.start = mark(), .seen = mark()}; }
  /// Leads the present path to `join`.
  void arrive(Join& join);
  /// Goes on from `join`.
  void close(const Join& join);

 private:
  struct Change {
    const ir::Node* variable;
    Vertex before;
  };
  struct State {
    Vertex vertex = 0;
    std::size_t closed = 0;  // The number of the last `close` that set it.
  };

  DependenceGraph& graph_;
  std::unordered_map<const ir::Node*, State> states_;
  std::vector<Change> log_;
  std::size_t closes_ = 0;
};

}  // namespace weft::wgsl
