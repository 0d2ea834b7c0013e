#pragma once

#include <functional>

#include "weft/executor.hpp"

namespace weft {

/// How an element-wise expression or a reduction runs when it does not fit in its device's memory,
/// or under `Device::set_memory_limit`: as a job, in tiles.
struct OutOfCoreOptions {
  /// The device and its free memory are the expression's own, whatever this says. The CPU takes
  /// over the tiles that fail in `prefer_gpu`, and in `automatic` unless the user named the device.
  ExecutorConfig config{.telemetry_sink = nullptr};
  /// Called with the tiles of each pass over the data, while other threads are kept from arrays.
  std::function<void(const Progress&)> on_progress{};
};

/// Sets those options for the whole process.
void set_out_of_core_options(OutOfCoreOptions options);

}  // namespace weft
