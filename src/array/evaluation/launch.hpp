#pragma once

#include "array/evaluation/fusion.hpp"
#include "array/graph/primitive.hpp"

// These functions queue work on `device`, where every leaf's buffer and `buffer` must be. `buffer`
// is, or is to become, that of `output`.

namespace weft::arrays {

/// Stores the values of `program` along `walk`. A leaf in the memory of `output` must be the same
/// storage along the same walk.
void launch_map(const Device& device, const Program& program, const Storage& output,
                const RawBuffer& buffer, const Walk& walk);

/// Reduces the values of `program` as the operation of `output` says, in one or two dispatches.
void launch_reduction(const Device& device, const Program& program, const Storage& output,
                      const RawBuffer& buffer);

/// Scatters into `output` as the last step of `program` says. No leaf may be in its memory.
void launch_scatter(const Device& device, const Program& program, const Storage& output);

/// `program` as an epilogue of its leaf `given`, which needs no buffer.
Epilogue make_epilogue(const Device& device, const Program& program, std::size_t given,
                       const Storage& output);

/// `program` as a prologue, in runs of up to `most_run`.
Prologue make_prologue(const Device& device, const Program& program, int most_run);

}  // namespace weft::arrays
