#include "weft/frame_graph.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "base/format.hpp"
#include "device/image.hpp"
#include "graphics/frame_graph/state.hpp"

namespace weft {
namespace {

using State = detail::FrameGraphState;

State& state_of(const std::shared_ptr<State>& graph, std::string_view operation) {
  if (graph == nullptr) {
    fail(ErrorCode::invalid_argument, "{}: the handle refers to no frame graph", operation);
  }
  return *graph;
}

/// `state_of`, for what a pass cannot do to its own graph.
State& idle(const std::shared_ptr<State>& graph, std::string_view operation) {
  if (state_of(graph, operation).is_running) {
    fail(ErrorCode::invalid_argument, "{}: the frame graph is running", operation);
  }
  return *graph;
}

State::Resource& import_of(State& graph, const GraphResource& handle) {
  State::Resource& resource = graph.resources[graph.index_of(handle, "set")];
  if (resource.is_imported) return resource;
  fail(ErrorCode::invalid_argument, "set: '{}' is transient, and not an import", resource.label());
}

const State::Resource& declared(const State& graph, std::size_t pass, const GraphResource& handle) {
  const std::size_t index = graph.index_of(handle, "frame graph");
  if (graph.passes[pass].uses(index)) return graph.resources[index];
  fail(ErrorCode::invalid_argument, "frame graph: '{}' uses '{}', and does not declare it",
       graph.passes[pass].label, graph.resources[index].label());
}

void require_given(const State::Resource& resource) {
  if (!resource.is_imported || resource.texture || resource.buffer) return;
  fail(ErrorCode::invalid_argument, "frame graph: the import '{}' has not been set",
       resource.label());
}

std::uint32_t scaled(std::uint32_t size, double scale) {
  constexpr double most = std::numeric_limits<std::uint32_t>::max();
  return static_cast<std::uint32_t>(std::min(std::ceil(size * scale), most));
}

/// Brings the size of a resource up to date, and returns it with the other options.
const TextureOptions& follow_model(State& graph, std::size_t index) {
  State::Resource& resource = graph.resources[index];
  require_given(resource);
  if (resource.is_imported) return resource.texture.options();
  if (!resource.model) return resource.options;
  const TextureOptions& model = follow_model(graph, *resource.model);
  const std::pair size(scaled(model.width, resource.scale), scaled(model.height, resource.scale));
  TextureOptions& options = resource.options;
  graph.is_placed &= size == std::pair(options.width, options.height);
  std::tie(options.width, options.height) = size;
  return options;
}

const std::vector<State::Step>& prepare(State& graph) {
  if (!graph.steps) {
    graph.steps = detail::order_passes(graph);
    graph.is_placed = false;
  }
  for (const State::Step& step : *graph.steps) {
    const State::Pass& pass = graph.passes[step.pass];
    for (const std::size_t index : pass.reads) require_given(graph.resources[index]);
    for (const std::size_t index : pass.writes) require_given(graph.resources[index]);
    for (const std::size_t index : step.begins) follow_model(graph, index);
  }
  if (!graph.is_placed) detail::place_transients(graph);
  return *graph.steps;
}

std::uint64_t next_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

bool State::Pass::uses(std::size_t resource) const {
  return std::ranges::count(reads, resource) + std::ranges::count(writes, resource) > 0;
}

State::FrameGraphState(Device owner) : device(owner), id(next_id()) {}

void State::add(Resource resource, GraphResource& handle) {
  if (resource.label().empty()) resource.options.label = formatted("resource {}", resources.size());
  handle.graph_ = id;
  handle.index_ = resources.size();
  resources.push_back(std::move(resource));
}

std::size_t State::index_of(const GraphResource& handle, std::string_view operation) const {
  if (handle.graph_ == id) return handle.index_;
  fail(ErrorCode::invalid_argument, "{}: the handle refers to {}", operation,
       handle.graph_ == 0 ? "no resource" : "a resource of another frame graph");
}

const Texture& PassResources::operator[](const GraphTexture& texture) const {
  return declared(graph_, pass_, texture).texture;
}

const RawBuffer& PassResources::operator[](const GraphBuffer& buffer) const {
  return declared(graph_, pass_, buffer).buffer;
}

FrameGraph::FrameGraph(const Device& device) : state_(std::make_shared<State>(device)) {
  detail::state_of(device, "frame graph");
}

GraphTexture FrameGraph::import_texture(std::string label, Texture texture) const {
  GraphTexture handle;
  idle(state_, "import_texture")
      .add({.is_texture = true,
            .is_imported = true,
            .options = {.label = std::move(label)},
            .texture = std::move(texture)},
           handle);
  return handle;
}

GraphBuffer FrameGraph::import_buffer(std::string label, RawBuffer buffer) const {
  GraphBuffer handle;
  idle(state_, "import_buffer")
      .add({.is_imported = true,
            .options = {.label = std::move(label)},
            .buffer = std::move(buffer)},
           handle);
  return handle;
}

void FrameGraph::set(const GraphTexture& import, Texture texture) const {
  import_of(idle(state_, "set"), import).texture = std::move(texture);
}

void FrameGraph::set(const GraphBuffer& import, RawBuffer buffer) const {
  import_of(idle(state_, "set"), import).buffer = std::move(buffer);
}

GraphTexture FrameGraph::texture(TextureOptions options) const {
  GraphTexture handle;
  idle(state_, "texture").add({.is_texture = true, .options = std::move(options)}, handle);
  return handle;
}

GraphTexture FrameGraph::texture_like(const GraphTexture& model, TextureOptions options,
                                      double scale) const {
  State& graph = idle(state_, "texture_like");
  if (!std::isfinite(scale) || scale <= 0) {
    fail(ErrorCode::invalid_argument, "texture_like: the scale must be above 0, and is {}", scale);
  }
  GraphTexture handle;
  graph.add({.is_texture = true,
             .options = std::move(options),
             .model = graph.index_of(model, "texture_like"),
             .scale = scale},
            handle);
  return handle;
}

GraphBuffer FrameGraph::buffer(std::string label, std::uint64_t bytes) const {
  GraphBuffer handle;
  idle(state_, "buffer").add({.options = {.label = std::move(label)}, .bytes = bytes}, handle);
  return handle;
}

void FrameGraph::add_pass(PassOptions options,
                          std::function<void(const PassResources&)> queue_work) const {
  State& graph = idle(state_, "add_pass");
  if (options.label.empty()) options.label = formatted("pass {}", graph.passes.size());
  const std::string operation = formatted("add_pass '{}'", options.label);
  if (!queue_work) fail(ErrorCode::invalid_argument, "{}: there is no function", operation);
  State::Pass pass{
      .label = std::move(options.label), .keep = options.keep, .queue_work = std::move(queue_work)};
  for (const auto& read : options.reads) pass.reads.push_back(graph.index_of(read, operation));
  for (const auto& write : options.writes) pass.writes.push_back(graph.index_of(write, operation));
  graph.passes.push_back(std::move(pass));
  graph.steps.reset();
}

void FrameGraph::run() const {
  struct Running {
    explicit Running(std::shared_ptr<State> state) : graph(std::move(state)) {
      graph->is_running = true;
    }
    ~Running() { graph->is_running = false; }
    std::shared_ptr<State> graph;  ///< A pass may drop the handle that is running it.
  };
  State& graph = idle(state_, "run");
  const Running running(state_);
  for (const State::Step& step : prepare(graph)) {
    for (const std::size_t index : step.begins) {
      const Texture& texture = graph.resources[index].texture;
      if (texture) detail::view_of(texture, "run").image.reset(false);
    }
    graph.passes[step.pass].queue_work(PassResources(graph, step.pass));
  }
}

FramePlan FrameGraph::plan() const {
  State& graph = idle(state_, "plan");
  const std::vector<State::Step>& steps = prepare(graph);
  FramePlan plan{.bytes = graph.bytes, .unshared_bytes = graph.unshared_bytes};
  for (const State::Step& step : steps) plan.passes.push_back(graph.passes[step.pass].label);
  for (std::size_t pass = 0; pass < graph.passes.size(); ++pass) {
    if (std::ranges::count(steps, pass, &State::Step::pass) > 0) continue;
    plan.dropped.push_back(graph.passes[pass].label);
  }
  return plan;
}

std::string FrameGraph::dot() const { return detail::dot_of(state_of(state_, "dot")); }

}  // namespace weft
