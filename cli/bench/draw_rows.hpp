#pragma once

#include "cli/bench/row.hpp"

namespace weft::benchmark {

/// The host's time to record and submit one pass of draws, each with uniforms of its own: in one
/// run, and in runs that are too short to become one indirect command.
std::vector<Row> draw_rows(const Sizes& sizes);

}  // namespace weft::benchmark
