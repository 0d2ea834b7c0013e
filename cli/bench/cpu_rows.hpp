#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/bench/results.hpp"

namespace weft::benchmark {

/// A kernel whose invocations loop for different times.
Row mandelbrot_row(const Sizes& sizes);

/// The rows for the `cpu` device: those of `shared` with its own targets, and then its own.
std::vector<Row> cpu_rows(std::vector<Row> shared, const Sizes& sizes);

/// Measures the users' kernels again on lavapipe, as a peer. Gives a line with the geometric mean
/// of Weft's speed over it, or nothing if no kernel was measured on both.
std::string add_lavapipe(const Sizes& sizes, std::span<Result> results);

}  // namespace weft::benchmark
