#include "backends/metal/portable/stage.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace weft::metal {

Code Stage::translate(const hal::PipelineCode& pipeline, hal::Stage& given) {
  ir::Module& module = *given.module;
  if (module.stage == ShaderStage::vertex) {
    pulled_ = pull_vertices(module, pipeline.options.vertex_buffers);
  }
  arguments_ = given.arguments;
  hal::ProgramOptions options{pipeline.variant, given.unchecked,
                              pipeline.options.compile.fast_math};
  options.variant.buffer_mask = 0;
  for (std::size_t i = 0; i < std::min(arguments_.size(), hal::Variant::mask_bits); ++i) {
    options.variant.buffer_mask |= std::uint64_t{pipeline.variant.in_buffer(arguments_[i])} << i;
  }
  Code code = metal::translate(module, options, Subgroups::native,
                               pipeline.options.topology == Topology::points);
  signature_ = code.signature;
  return code;
}

void Stage::set_argument(Tables& tables, std::size_t index, const hal::Argument& argument) const {
  for (std::size_t binding = 0; binding < arguments_.size(); ++binding) {
    if (arguments_[binding] == index) tables.set(signature_, binding, argument);
  }
}

void Stage::set_vertex_buffer(Tables& tables, std::size_t index, const hal::Range& range) const {
  constexpr std::uint64_t most_components = 0x7fffffff;
  for (std::size_t i = 0; i < pulled_.size(); ++i) {
    if (pulled_[i].buffer != index) continue;
    const std::uint64_t length = range.size / pulled_[i].component_bytes;
    if (length > most_components) {
      fail(ErrorCode::limit_exceeded, "a vertex buffer has {} components, and Metal's limit is {}",
           length, most_components);
    }
    tables.set(signature_, arguments_.size() + i, {.buffer = range, .length = length});
  }
}

}  // namespace weft::metal
