#pragma once

#include <vector>

#include "cli/bench/row.hpp"

namespace weft::benchmark {

/// Fourier transforms and convolution, with their targets on `backend`.
std::vector<Row> signal_rows(Backend backend, const Sizes& sizes);

}  // namespace weft::benchmark
