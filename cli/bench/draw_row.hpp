#pragma once

#include "cli/bench/row.hpp"

namespace weft::benchmark {

/// The host's time to record and submit one pass of draws, each with uniforms of its own.
Row draw_row(const Sizes& sizes);

}  // namespace weft::benchmark
