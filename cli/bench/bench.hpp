#pragma once

#include <string>

#include "weft/device.hpp"

namespace weft::cli {

/// What `weft bench` was asked for.
struct BenchOptions {
  Device device;
  std::string filter;  ///< Only the rows whose names contain this are measured.
  bool json = false;   ///< Print JSON rather than a table.
  bool peers = true;   ///< Also measure the peers that are available.
};

/// Measures and prints the benchmark's rows, and returns the exit status.
int bench(const BenchOptions& options);

}  // namespace weft::cli
