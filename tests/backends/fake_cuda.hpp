#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "backends/cuda/api.hpp"

namespace weft::test {

/// A launch, with the first bytes of each parameter.
struct SeenLaunch {
  std::array<unsigned, 3> grid{}, block{};
  unsigned shared_bytes = 0;
  std::vector<std::uint64_t> parameters;
};

/// What the fake CUDA driver is told, and what it has seen.
struct FakeCuda {
  std::vector<std::size_t> parameter_sizes;  ///< Of the kernels to come, each at most 8.
  cuda::Result failure = cuda::success;      ///< What every call in a context returns.

  bool keeps_launches = true;
  std::vector<SeenLaunch> launches;  ///< Directly or by a graph.
  bool keeps_ordering = false;
  /// In order: "record on S", "S waits" and "fill on S" for each stream S, and "all streams".
  std::vector<std::string> ordering;
  std::string image;  ///< The start of the last one loaded.
  int dynamic_shared_bytes = 0;
  int context_switches = 0, events_made = 0, events_recorded = 0, graphs_alive = 0;
};

/// The state of the one fake driver.
FakeCuda& fake_cuda();

/// Resets that driver and returns it: one H100 that moves memory but runs no kernel. As the real
/// one does, it refuses calls from a thread that has not made its context current.
cuda::Api fake_cuda_api();

}  // namespace weft::test
