#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/frame_graph.hpp"

namespace weft::detail {

/// The declarations of a frame graph, and what has been worked out from them.
struct FrameGraphState {
  struct Resource {
    bool is_texture = false;
    bool is_imported = false;
    TextureOptions options;            ///< A buffer and an import have only the label.
    std::optional<std::size_t> model;  ///< The texture whose size this one follows.
    double scale = 1;
    std::uint64_t bytes = 0;  ///< Of a transient buffer.
    Texture texture;
    RawBuffer buffer;

    const std::string& label() const { return options.label; }
  };

  struct Pass {
    std::string label;
    std::vector<std::size_t> reads, writes;
    bool keep = false;
    std::function<void(const PassResources&)> queue_work;

    bool uses(std::size_t resource) const;
  };

  /// A pass that runs, and the transient resources that it is the first to use.
  struct Step {
    std::size_t pass = 0;
    std::vector<std::size_t> begins;
  };

  explicit FrameGraphState(Device owner);

  /// Adds a resource, and names it in `handle`.
  void add(Resource resource, GraphResource& handle);
  /// An error that starts with `operation`, unless `handle` is of this graph.
  std::size_t index_of(const GraphResource& handle, std::string_view operation) const;

  const Device device;
  const std::uint64_t id;
  std::vector<Resource> resources;
  std::vector<Pass> passes;
  bool is_running = false;

  std::optional<std::vector<Step>> steps;  ///< Nothing after a pass is added.
  bool is_placed = false;                  ///< Whether the transient resources fit `steps`.
  std::uint64_t bytes = 0, unshared_bytes = 0;
};

/// The passes that are needed, in an order that suits them all; an error if there is none.
std::vector<FrameGraphState::Step> order_passes(const FrameGraphState& graph);

/// Gives memory to the transient resources that `graph.steps` use, and takes it from the others.
void place_transients(FrameGraphState& graph);

/// `FrameGraph::dot`.
std::string dot_of(const FrameGraphState& graph);

}  // namespace weft::detail
