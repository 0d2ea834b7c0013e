#pragma once

#include <vector>

#include "cli/bench/row.hpp"

namespace weft::benchmark {

/// Matrix products, by Weft's own kernels and by the default path, with the targets of `backend`.
std::vector<Row> product_rows(Backend backend, const Sizes& sizes);

}  // namespace weft::benchmark
