#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weft/device.hpp"
#include "weft/telemetry.hpp"

namespace weft {

/// Which devices take a job's batches.
enum class ExecutionMode : std::uint8_t {
  automatic,   ///< "auto": the CPU and every GPU, at their measured rates.
  prefer_gpu,  ///< The GPUs, and the CPU for what they fail.
  prefer_cpu,  ///< The CPU alone.
  gpu_only,    ///< The GPUs; a failure other than a lack of memory is the job's error.
};

/// How a job's kernels are built.
enum class ShaderOptimization : std::uint8_t {
  debug,        ///< With every bounds check and exact arithmetic, whatever their options say.
  performance,  ///< As their options say.
  size,         ///< The same, from WGSL without its comments and spare blanks.
};

/// The settings of an `Executor`. The first eleven are the keys of `weft.config.json`.
struct ExecutorConfig {
  /// The free memory that each GPU is taken to have, over `WEFT_GPU_AVAILABLE_BYTES` and the probe.
  std::optional<std::uint64_t> vram_override;
  double memory_fill_ratio = 0.9;             ///< The share of that which is the budget.
  std::uint64_t min_batch_bytes = 4096;       ///< In `automatic`, less stays on the CPU.
  std::uint64_t max_batch_bytes = 256 << 20;  ///< Only the CPU takes an item that is larger.
  ExecutionMode execution_mode = ExecutionMode::automatic;
  std::optional<unsigned> cpu_threads;  ///< For the CPU's batches; by default `thread_count()`.
  bool parallel_fallback = true;        ///< If false, the CPU's batches run on one thread.
  bool shader_cache = true;             ///< If false, each batch compiles its kernel afresh.
  ShaderOptimization shader_optimization = ShaderOptimization::performance;
  bool enable_telemetry = true;  ///< Whether phases are reported, and the sink is called.
  std::shared_ptr<TelemetrySink> telemetry_sink = log_sink();  ///< May be null.

  /// The devices to use; each but `cpu` counts as a GPU. If empty: the CPU, with the default device
  /// if the user has named one, or else with every GPU.
  std::vector<Device> devices;
  std::optional<std::uint64_t> max_batch_items;  ///< The most items in a batch.
  double max_dispatch_milliseconds = 50;         ///< What a batch's kernel should stay under.
  /// With a sink, about the most bytes of items that have been started and not yet delivered.
  std::uint64_t window_bytes = 128 << 20;
};

/// The path of `weft.config.json`, or else of `cgpu.config.json`, in the first place that has one:
/// the working directory, its parents, and the program's folder.
std::optional<std::string> find_config_file();

/// The settings in a JSON file. An error names the file, the key and what is allowed.
ExecutorConfig load_config(const std::string& path);

/// The settings in the file that `find_config_file` gives, or else the defaults.
ExecutorConfig load_config();

}  // namespace weft
