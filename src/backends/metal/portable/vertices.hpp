#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "compiler/ir/module.hpp"
#include "weft/pipeline.hpp"

namespace weft::metal {

/// A binding that views a vertex buffer as an array of one type of component.
struct PulledArray {
  std::size_t buffer = 0;
  std::uint64_t component_bytes = 0;
};

/// Makes a vertex stage load its attributes by itself, from new last bindings, which get bounds
/// checks as any others do: Metal's own fetch reads past the end of a buffer. `buffers` are filled
/// in as in `hal::PipelineCode`, and have every input with a location.
std::vector<PulledArray> pull_vertices(ir::Module& module, std::span<const VertexBuffer> buffers);

}  // namespace weft::metal
