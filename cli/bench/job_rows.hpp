#pragma once

#include <vector>

#include "cli/bench/row.hpp"

namespace weft::benchmark {

/// The executor: streaming through a GPU, two devices at once, planning, and telemetry.
std::vector<Row> job_rows(Backend backend);

}  // namespace weft::benchmark
