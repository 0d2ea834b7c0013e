#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "weft/buffer.hpp"
#include "weft/device.hpp"
#include "weft/texture.hpp"

namespace weft {

namespace detail {
struct FrameGraphState;
}

/// Names a texture or a buffer of one `FrameGraph`.
class GraphResource {
 private:
  friend struct detail::FrameGraphState;
  std::uint64_t graph_ = 0;
  std::size_t index_ = 0;
};

/// Names a texture of one `FrameGraph`.
class GraphTexture : public GraphResource {};

/// Names a buffer of one `FrameGraph`.
class GraphBuffer : public GraphResource {};

/// What a pass of a frame graph uses.
struct PassOptions {
  std::string label;  ///< The pass's name in messages and in DOT.
  std::vector<GraphResource> reads;
  std::vector<GraphResource> writes;  ///< In whole or in part.
  bool keep = false;                  ///< Whether it runs even if nothing uses what it writes.
};

/// The resources of the pass that is running. Asking for one that it did not declare is an error.
class PassResources {
 public:
  /// The texture, for this run of the pass only.
  const Texture& operator[](const GraphTexture& texture) const;
  /// The buffer, for this run of the pass only.
  const RawBuffer& operator[](const GraphBuffer& buffer) const;

 private:
  friend class FrameGraph;
  PassResources(const detail::FrameGraphState& graph, std::size_t pass)
      : graph_(graph), pass_(pass) {}

  const detail::FrameGraphState& graph_;
  std::size_t pass_;
};

/// What `FrameGraph::run` does.
struct FramePlan {
  std::vector<std::string> passes;   ///< The labels of those that run, in order.
  std::vector<std::string> dropped;  ///< The labels of the others.
  std::uint64_t bytes = 0;           ///< The memory of the transient resources.
  std::uint64_t unshared_bytes = 0;  ///< What they would take if none shared.
};

/// A shared handle to the passes of a frame, which are declared once and run many times. One thread
/// uses it at a time.
///
/// A pass reads what the passes added before it have written. If none has, it reads an import as it
/// was before the frame, and a transient resource as later passes leave it, which then run first.
/// A pass is dropped unless what it writes reaches an import, or a pass that is kept.
class FrameGraph {
 public:
  /// No graph; using it is an error.
  FrameGraph() = default;
  /// An empty graph, whose transient resources will be on `device`.
  explicit FrameGraph(const Device& device);

  /// Whether this refers to a graph at all.
  explicit operator bool() const { return state_ != nullptr; }

  /// A texture that lives outside the graph. It can be given later, with `set`.
  GraphTexture import_texture(std::string label, Texture texture = {}) const;
  /// A buffer that lives outside the graph. It can be given later, with `set`.
  GraphBuffer import_buffer(std::string label, RawBuffer buffer = {}) const;
  /// Replaces what an import refers to, such as the frame of a `Surface`.
  void set(const GraphTexture& import, Texture texture) const;
  /// The same, for a buffer.
  void set(const GraphBuffer& import, RawBuffer buffer) const;

  /// A transient texture. It lasts from the first pass that uses it to the last, starts arbitrary,
  /// and shares its memory with resources that are used at other times.
  GraphTexture texture(TextureOptions options) const;
  /// The same, whose width and height are always `scale` times those of `model`, rounded up.
  GraphTexture texture_like(const GraphTexture& model, TextureOptions options,
                            double scale = 1) const;
  /// A transient buffer.
  GraphBuffer buffer(std::string label, std::uint64_t bytes) const;

  /// Adds a pass. In each frame `queue_work` queues its draws, kernels or copies.
  void add_pass(PassOptions options, std::function<void(const PassResources&)> queue_work) const;

  /// Runs the passes of one frame. It allocates nothing unless the graph or a size has changed. A
  /// cycle is an error that names its passes, and then none runs.
  void run() const;
  /// What `run` would do now, or its error.
  FramePlan plan() const;
  /// The graph in Graphviz's DOT language, also if it has a cycle. What is dropped is dashed.
  std::string dot() const;

 private:
  std::shared_ptr<detail::FrameGraphState> state_;
};

}  // namespace weft
