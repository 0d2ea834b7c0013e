#pragma once

#include <cstddef>
#include <vector>

#include "backends/metal/portable/tables.hpp"
#include "backends/metal/portable/vertices.hpp"
#include "hal/graphics.hpp"

namespace weft::metal {

/// How one stage takes its pipeline's arguments. It takes none before `translate`.
class Stage {
 public:
  /// Becomes `given`, which is one of `pipeline`'s stages.
  Code translate(const hal::PipelineCode& pipeline, hal::Stage& given);

  const Signature& signature() const { return signature_; }
  /// As in `hal::Pass`.
  void set_argument(Tables& tables, std::size_t index, const hal::Argument& argument) const;
  void set_vertex_buffer(Tables& tables, std::size_t index, const hal::Range& range) const;

 private:
  Signature signature_;
  std::vector<std::size_t> arguments_;  ///< For each of the shader's own bindings.
  std::vector<PulledArray> pulled_;     ///< The bindings after those.
};

}  // namespace weft::metal
