#pragma once

#include <cstdint>
#include <vector>

#include "weft/pipeline.hpp"

// Matches the inputs of a vertex stage with the buffers that they are read from.

namespace weft::detail {

/// What a draw must know of one vertex buffer.
struct VertexStream {
  std::uint32_t stride = 0;
  std::uint32_t extent = 0;  ///< The bytes of an element up to the end of its last attribute.
  bool per_instance = false;

  /// The elements that `size` bytes have. The last needs no padding.
  std::uint64_t elements(std::uint64_t size) const {
    if (size < extent) return 0;
    return stride == 0 ? ~std::uint64_t{0} : (size - extent) / stride + 1;
  }
};

/// Gives each of `pipeline`'s inputs one attribute of `buffers`, with all its defaults filled in,
/// and adds a binding to `pipeline` for each buffer. Those that it does not read become `unused`.
std::vector<VertexStream> add_vertex_input(std::vector<VertexBuffer>& buffers,
                                           Reflection& pipeline);

}  // namespace weft::detail
