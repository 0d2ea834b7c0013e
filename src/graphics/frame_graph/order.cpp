#include <algorithm>
#include <cstdint>

#include "base/format.hpp"
#include "graphics/frame_graph/state.hpp"

namespace weft::detail {
namespace {

/// Why a pass must follow another.
struct Edge {
  std::size_t earlier;
  std::size_t resource;
  /// What the later pass does. Overwriting what the earlier only reads takes nothing from it.
  enum class Kind : std::uint8_t { reads, writes_again, overwrites } kind;
};

/// For each pass, those that it follows.
using Edges = std::vector<std::vector<Edge>>;

void add_edges(const FrameGraphState& graph, std::size_t resource, Edges& edges) {
  std::optional<std::size_t> writer;
  std::vector<std::size_t> readers, early_readers;
  for (std::size_t index = 0; index < graph.passes.size(); ++index) {
    const FrameGraphState::Pass& pass = graph.passes[index];
    const bool reads = std::ranges::count(pass.reads, resource) > 0;
    if (reads && writer) edges[index].push_back({*writer, resource, Edge::Kind::reads});
    const bool is_early = reads && !writer && !graph.resources[resource].is_imported;
    if (is_early) early_readers.push_back(index);
    if (std::ranges::count(pass.writes, resource) == 0) {
      if (reads && !is_early) readers.push_back(index);
      continue;
    }
    if (writer) edges[index].push_back({*writer, resource, Edge::Kind::writes_again});
    for (const std::size_t reader : readers) {
      edges[index].push_back({reader, resource, Edge::Kind::overwrites});
    }
    readers.clear();
    writer = index;
  }
  for (const std::size_t reader : early_readers) {
    if (!writer || writer == reader) {
      fail(ErrorCode::invalid_argument, "frame graph: '{}' reads '{}', which no other pass writes",
           graph.passes[reader].label, graph.resources[resource].label());
    }
    edges[reader].push_back({*writer, resource, Edge::Kind::reads});
  }
}

/// Every pass that is not `done` follows another such pass, so going back must come round.
[[noreturn]] void refuse_cycle(const FrameGraphState& graph, const Edges& edges,
                               const std::vector<bool>& done) {
  const auto edge_of = [&](std::size_t pass) {
    return *std::ranges::find_if(edges[pass],
                                 [&](const Edge& edge) { return !done[edge.earlier]; });
  };
  std::size_t first = std::find(done.begin(), done.end(), false) - done.begin();
  for (std::vector<bool> seen(done.size()); !seen[first]; first = edge_of(first).earlier) {
    seen[first] = true;
  }
  constexpr std::string_view verbs[] = {"reads", "writes", "overwrites"};
  constexpr std::string_view links[] = {"from", "after", "after it is read by"};
  std::string text = formatted("'{}'", graph.passes[first].label);
  std::size_t pass = first;
  do {
    const Edge edge = edge_of(pass);
    const auto kind = static_cast<std::size_t>(edge.kind);
    text += formatted("{} {} '{}' {} '{}'", pass == first ? "" : ", which", verbs[kind],
                      graph.resources[edge.resource].label(), links[kind],
                      graph.passes[edge.earlier].label);
    pass = edge.earlier;
  } while (pass != first);
  fail(ErrorCode::invalid_argument, "frame graph: there is a cycle: {}", text);
}

/// All the passes. Of those that could be next, the one that was added first is.
std::vector<std::size_t> sorted(const FrameGraphState& graph, const Edges& edges) {
  std::vector<std::size_t> order;
  std::vector<bool> done(edges.size());
  const auto is_done = [&](const Edge& edge) { return done[edge.earlier]; };
  while (order.size() < edges.size()) {
    std::size_t next = 0;
    while (next < edges.size() && (done[next] || !std::ranges::all_of(edges[next], is_done)))
      ++next;
    if (next == edges.size()) refuse_cycle(graph, edges, done);
    done[next] = true;
    order.push_back(next);
  }
  return order;
}

std::vector<bool> needed_passes(const FrameGraphState& graph, const Edges& edges,
                                const std::vector<std::size_t>& order) {
  std::vector<bool> needed(order.size());
  const auto is_imported = [&](std::size_t index) { return graph.resources[index].is_imported; };
  for (auto next = order.rbegin(); next != order.rend(); ++next) {
    const FrameGraphState::Pass& pass = graph.passes[*next];
    if (!needed[*next] && !pass.keep && std::ranges::none_of(pass.writes, is_imported)) continue;
    needed[*next] = true;
    for (const Edge& edge : edges[*next]) {
      if (edge.kind != Edge::Kind::overwrites) needed[edge.earlier] = true;
    }
  }
  return needed;
}

}  // namespace

std::vector<FrameGraphState::Step> order_passes(const FrameGraphState& graph) {
  Edges edges(graph.passes.size());
  for (std::size_t index = 0; index < graph.resources.size(); ++index)
    add_edges(graph, index, edges);
  const std::vector<std::size_t> order = sorted(graph, edges);
  const std::vector<bool> needed = needed_passes(graph, edges, order);
  std::vector<FrameGraphState::Step> steps;
  std::vector<bool> begun(graph.resources.size());
  for (const std::size_t pass : order) {
    if (!needed[pass]) continue;
    steps.push_back({.pass = pass});
    for (const std::size_t resource : graph.passes[pass].writes) {
      if (graph.resources[resource].is_imported || begun[resource]) continue;
      begun[resource] = true;
      steps.back().begins.push_back(resource);
    }
  }
  return steps;
}

}  // namespace weft::detail
