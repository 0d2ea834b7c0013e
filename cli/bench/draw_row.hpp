#pragma once

#include "cli/bench/row.hpp"

namespace weft::benchmark {

/// The host's time to record and submit one pass of draws, each with uniforms of its own. Unless
/// they are `alike`, each has other vertices than the one before, so that none can be merged. The
/// peers merge none either way.
Row draw_row(const Sizes& sizes, bool alike);

}  // namespace weft::benchmark
