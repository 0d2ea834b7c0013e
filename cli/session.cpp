#include "cli/session.hpp"

#include <algorithm>
#include <vector>

#include "base/cache_switch.hpp"
#include "base/format.hpp"
#include "cli/console.hpp"
#include "cli/job_watch.hpp"
#include "cli/values.hpp"
#include "device/automatic.hpp"
#include "jobs/budget.hpp"
#include "weft/out_of_core.hpp"
#include "weft/placement.hpp"
#include "weft/threads.hpp"

namespace weft::cli {
namespace {

/// Work of one name that ran several times in a row, such as the pieces of an upload.
struct Row {
  ProfileRecord total;
  std::size_t runs = 0;
};

/// Where work was `streamed`, tiles take turns, so all work of one name is a row.
std::vector<Row> rows_of(const std::vector<ProfileRecord>& records, bool streamed) {
  std::vector<Row> rows;
  for (const ProfileRecord& record : records) {
    auto row = std::find_if(streamed || rows.empty() ? rows.begin() : rows.end() - 1, rows.end(),
                            [&](const Row& one) { return one.total.name == record.name; });
    if (row == rows.end()) row = rows.insert(row, Row{.total = {.name = record.name}});
    row->total.milliseconds += record.milliseconds;
    row->total.bytes += record.bytes;
    ++row->runs;
  }
  return rows;
}

void explain(const Device& device, const std::string& reason, bool streamed) {
  const std::vector<Row> rows = rows_of(device.stop_profile(), streamed);
  std::size_t width = 4;
  for (const Row& row : rows) width = std::max(width, row.total.name.size());

  tell(formatted("device: {} ({})", device.info().id, device.info().name));
  if (!reason.empty()) tell("chosen because " + reason);
  tell(formatted("  {:<{}} {:>5} {:>10} {:>13} {:>8}", "work", width, "runs", "ms", "bytes",
                 "GB/s"));
  for (const auto& [total, runs] : rows) {
    const double rate = total.milliseconds > 0 ? 1e-6 * total.bytes / total.milliseconds : 0;
    tell(formatted("  {:<{}} {:>5} {:>10.3f} {:>13} {:>8.2f}", total.name, width, runs,
                   total.milliseconds, total.bytes, rate));
  }
  const DeviceStatistics statistics = device.statistics();
  tell(formatted("kernels: {} compiled, {} from the disk cache", statistics.kernels_compiled,
                 statistics.kernels_from_disk));
}

/// The device that `mode` asks for, where the user has named none.
Device device_in(ExecutionMode mode) {
  const Device device = mode == ExecutionMode::prefer_cpu ? open_device("cpu") : default_device();
  if (mode == ExecutionMode::gpu_only && device.info().backend == Backend::cpu) {
    fail(ErrorCode::device_not_found, "{}: 'execution_mode' is gpu_only, and there is no GPU",
         find_config_file().value_or("the configuration"));
  }
  return device;
}

void apply_to_process(const ExecutorConfig& config) {
  if (config.cpu_threads) set_thread_count(*config.cpu_threads);
  if (!config.parallel_fallback) set_thread_count(1);
  if (!config.shader_cache) turn_disk_caches_off();
}

/// Work that streams reports to `watch`, and stays on a device that the user has `named`.
OutOfCoreOptions streaming_options(ExecutorConfig config, bool named,
                                   const std::shared_ptr<JobWatch>& watch) {
  config.enable_telemetry = true;
  config.telemetry_sink = watch;
  if (named || config.execution_mode != ExecutionMode::gpu_only) {
    config.execution_mode = named ? ExecutionMode::gpu_only : ExecutionMode::prefer_gpu;
  }
  return {std::move(config), [watch](const Progress& now) { watch->show(now); }};
}

}  // namespace

Device select_device(const std::optional<std::string>& id) {
  if (!id) return default_device();
  Device device = open_device(*id);
  set_default_device(device);
  return device;
}

Session::Session(const SessionOptions& options) : explain_(options.explain) {
  std::optional<std::uint64_t> limit;
  if (options.memory) limit = parse_bytes("--memory", *options.memory);
  if (options.device == "auto") detail::make_default_automatic();
  const bool named = options.device.value_or("auto") != "auto" || !detail::default_is_automatic();

  const std::optional<std::string> file = find_config_file();
  const ExecutorConfig config =
      file ? load_config(*file) : ExecutorConfig{.telemetry_sink = nullptr};
  const std::optional<std::uint64_t> stated = jobs::stated_free_bytes(config);
  apply_to_process(config);
  watch_ = std::make_shared<JobWatch>(config, options.explain, options.trace);
  set_out_of_core_options(streaming_options(config, named, watch_));

  if (!limit && !stated && !named && config.execution_mode == ExecutionMode::automatic) {
    set_placement_handler([this](const Device& device, auto reason) { use(device, reason); });
    return;
  }
  // A cap is for one device, so "auto" may not move work to another.
  const Device device = named ? select_device(options.device) : device_in(config.execution_mode);
  set_default_device(device);
  if (!limit && stated && device.info().backend != Backend::cpu) {
    limit = jobs::budget_bytes(*stated, config);
  }
  if (limit) device.set_memory_limit(limit);
  use(device, "");
}

Session::~Session() {
  set_placement_handler({});
  set_out_of_core_options({});
}

Device Session::device() {
  const Device device = default_device();
  use(device, "");
  return device;
}

void Session::use(const Device& device, std::string_view reason) {
  if (std::ranges::find(used_, device, &Used::device) != used_.end()) return;
  used_.push_back({device, std::string(reason)});
  if (!explain_) return;
  device.reset_peak();
  device.start_profile();
}

void Session::finish() {
  for (const Used& used : used_) used.device.wait();
  watch_->save_trace();
  if (!explain_) return;
  if (used_.empty()) device();
  std::uint64_t peak = 0;
  for (const auto& [device, reason] : used_) {
    explain(device, reason, watch_->has_run());
    peak = std::max(peak, device.statistics().peak_bytes);
  }
  tell(formatted("peak device bytes: {}", peak));
}

}  // namespace weft::cli
