#include "base/format.hpp"
#include "graphics/frame_graph/state.hpp"

namespace weft::detail {
namespace {

/// `text` as the inside of a quoted string that Graphviz shows as it is.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      result += {'\\', letter};
    } else if (letter == '&') {
      result += "&amp;";
    } else if (letter == '\n') {
      result += "\\n";
    } else {
      result += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return result;
}

std::string details_of(const FrameGraphState::Resource& resource) {
  if (resource.is_imported) return "imported";
  if (!resource.is_texture) return formatted("{} bytes", resource.bytes);
  const TextureOptions& options = resource.options;
  return resource.model
             ? formatted("{}, scale {}", name_of(options.format), resource.scale)
             : formatted("{}, {} by {}", name_of(options.format), options.width, options.height);
}

/// Whether each pass runs. In a graph that cannot run, none is shown as dropped.
std::vector<bool> running_passes(const FrameGraphState& graph) {
  std::vector<bool> runs(graph.passes.size());
  try {
    for (const FrameGraphState::Step& step : order_passes(graph)) runs[step.pass] = true;
  } catch (const Error&) {
    runs.flip();
  }
  return runs;
}

}  // namespace

std::string dot_of(const FrameGraphState& graph) {
  const std::vector<bool> runs = running_passes(graph);
  const auto style = [](bool is_used) { return is_used ? "solid" : "dashed"; };
  std::string text = "digraph frame {\n  rankdir=LR;\n";
  for (std::size_t index = 0; index < graph.resources.size(); ++index) {
    bool is_used = false;
    for (std::size_t pass = 0; pass < runs.size(); ++pass) {
      is_used |= runs[pass] && graph.passes[pass].uses(index);
    }
    const FrameGraphState::Resource& resource = graph.resources[index];
    text += formatted("  r{} [shape=ellipse, style={}, label=\"{}\\n{}\"];\n", index,
                      style(is_used), escaped(resource.label()), details_of(resource));
  }
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const FrameGraphState::Pass& pass = graph.passes[index];
    text += formatted("  p{} [shape=box, style={}, label=\"{}\"];\n", index, style(runs[index]),
                      escaped(pass.label));
    for (const std::size_t read : pass.reads) text += formatted("  r{} -> p{};\n", read, index);
    for (const std::size_t write : pass.writes) text += formatted("  p{} -> r{};\n", index, write);
  }
  return text + "}\n";
}

}  // namespace weft::detail
