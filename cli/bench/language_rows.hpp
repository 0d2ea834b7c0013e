#pragma once

#include <vector>

#include "cli/bench/row.hpp"

namespace weft::benchmark {

/// One kernel in each language that `backend` takes, so that the rows compare with each other.
std::vector<Row> language_rows(Backend backend, const Sizes& sizes);

}  // namespace weft::benchmark
