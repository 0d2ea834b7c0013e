#include "cli/bench/bench.hpp"

#include <algorithm>
#include <cstdio>
#include <iterator>
#include <set>
#include <utility>

#include "base/format.hpp"
#include "cli/bench/cpu_rows.hpp"
#include "cli/bench/draw_rows.hpp"
#include "cli/bench/job_rows.hpp"
#include "cli/bench/language_rows.hpp"
#include "cli/bench/peers.hpp"
#include "cli/bench/product_rows.hpp"
#include "cli/bench/results.hpp"
#include "cli/bench/signal_rows.hpp"
#include "cli/bench/timing.hpp"
#include "cli/bench/workload.hpp"
#include "device/automatic.hpp"

namespace weft::cli {
namespace {

using namespace benchmark;

void tell(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

constexpr const char* on_cuda = "Weft on CUDA";

/// On OpenCL only users' kernels have a target, and jobs are left to the other back ends.
std::vector<Row> opencl_rows(const Sizes& sizes) {
  std::vector<Row> rows;
  for (const auto& group : {array_rows(sizes), statistics_rows(sizes), scan_rows(sizes),
                            kernel_rows(sizes), std::vector{mandelbrot_row(sizes)}}) {
    rows.insert(rows.end(), group.begin(), group.end());
  }
  for (Row& row : rows) {
    const bool is_kernel = row.name.starts_with("kernel ");
    row.target = is_kernel ? Target{.rivals = {"OpenCL C"}, .speed = 0.9} : Target{};
  }
  return rows;
}

/// Every row but the copy. Those on Vulkan and on the CPU have their own targets.
std::vector<Row> rows_for(const AdapterInfo& device, const Sizes& sizes) {
  const Backend backend = device.backend;
  if (backend == Backend::opencl) return opencl_rows(sizes);
  const bool vulkan = backend == Backend::vulkan;
  std::vector<Row> rows = array_rows(sizes);
  for (Row& row : rows) {
    if (vulkan) row.target = {.rivals = {on_cuda}, .speed = 0.9};
  }
  for (const auto& group :
       {statistics_rows(sizes), scan_rows(sizes), kernel_rows(sizes), first_result_rows()}) {
    for (const Row& row : group) {
      rows.push_back(row);
      if (vulkan) rows.back().target = {};
    }
  }
  if (backend == Backend::cuda) std::ranges::move(auto_rows(sizes), std::back_inserter(rows));
  if (vulkan) rows.push_back(relay_row(sizes));
  if (device.graphics) std::ranges::move(draw_rows(sizes), std::back_inserter(rows));
  for (const Row& row : language_rows(backend, sizes)) rows.push_back(row);
  if (backend == Backend::cpu) rows = cpu_rows(std::move(rows), sizes);
  for (Row& row : shape_rows(backend, sizes)) rows.push_back(std::move(row));
  for (Row& row : signal_rows(backend, sizes)) rows.push_back(std::move(row));
  for (Row& row : job_rows(backend)) rows.push_back(std::move(row));
  for (Row& row : product_rows(backend, sizes)) rows.push_back(std::move(row));
  return rows;
}

/// The rows that `filter` chooses, after the copy if it is chosen or one of them is judged by it.
std::vector<Result> chosen_rows(const AdapterInfo& device, const Sizes& sizes,
                                const std::string& filter, bool judged) {
  std::vector<Result> chosen;
  const Row copy = copy_row(sizes);
  std::string names = copy.name;
  bool with_copy = copy.name.find(filter) != std::string::npos;
  for (const Row& row : rows_for(device, sizes)) {
    names += "\n  " + row.name;
    if (row.name.find(filter) == std::string::npos) continue;
    chosen.push_back({row});
    with_copy |= judged && row.target.share_of_copy != 0;
  }
  if (with_copy) chosen.insert(chosen.begin(), {copy});
  if (chosen.empty()) {
    fail(ErrorCode::invalid_argument, "bench: no row has \"{}\" in its name; the rows are:\n  {}",
         filter, names);
  }
  return chosen;
}

/// Without LLVM, the CPU would interpret work of a GPU's size for many minutes.
void leave_out_interpreted(std::vector<Result>& results) {
  std::erase_if(results, [](const Result& result) {
    const bool is_slow = result.row.times_cpu && !detail::cpu_is_compiled();
    if (is_slow) tell(formatted("{}: left out, as it needs LLVM", result.row.name));
    return is_slow;
  });
  if (results.empty()) fail(ErrorCode::unsupported, "bench: every chosen row needs LLVM");
}

void measure_own(const Device& device, const Sizes& sizes, std::span<Result> results) {
  Workload workload(device, sizes.elements());
  for (Result& result : results) {
    try {
      result.own = result.row.measure(workload);
      for (const auto& [name, time] : result.own->baselines)
        result.peers.push_back({name, "", time});
      std::ranges::sort(result.peers, {}, &PeerTime::milliseconds);
      tell(formatted("{}: {:.4f} ms", result.row.name, result.own->milliseconds));
    } catch (const Error& error) {
      result.error = error.what();
      tell(formatted("{}: {}", result.row.name, result.error));
    }
  }
}

/// Measures the rows again through CUDA, if that has a GPU of the same name.
void add_cuda_twin(const AdapterInfo& device, const Sizes& sizes, std::span<Result> results) {
  const std::vector<AdapterInfo> all = adapters();
  const auto twin = std::ranges::find_if(all, [&](const AdapterInfo& other) {
    return other.backend == Backend::cuda && other.name == device.name;
  });
  std::optional<Workload> workload;
  for (Result& result : results) {
    if (result.row.work.empty() || result.row.work.starts_with("draws:")) continue;
    try {
      if (twin == all.end()) fail(ErrorCode::device_not_found, "CUDA has no {}", device.name);
      if (!workload) workload.emplace(open_device(twin->id), sizes.elements());
      result.peers.push_back({on_cuda, twin->driver, result.row.measure(*workload).milliseconds});
      std::ranges::sort(result.peers, {}, &PeerTime::milliseconds);
    } catch (const Error& error) {
      result.unavailable.push_back(formatted("{}: {}", on_cuda, error.what()));
    }
  }
}

void add_peers(const Device& device, const Sizes& sizes, std::span<Result> results) {
  const Backend backend = device.info().backend;
  if (backend != Backend::vulkan && is_trial(device.info())) {
    return tell(formatted("no peers: the sizes on {} are too small to compare", device.info().id));
  }
  try {
    device.trim();
  } catch (const Error& error) {
    // The times that were taken before the device failed are still worth printing.
    tell(error.what());
  }
  measure_peers(device.info(), results);
  if (backend == Backend::vulkan) add_cuda_twin(device.info(), sizes, results);
  if (backend == Backend::cpu) {
    if (const std::string summary = add_lavapipe(sizes, results); !summary.empty()) tell(summary);
  }
  std::set<std::string> reasons;
  for (const Result& result : results) {
    reasons.insert(result.unavailable.begin(), result.unavailable.end());
  }
  for (const std::string& reason : reasons) tell("unavailable: " + reason);
}

}  // namespace

int bench(const BenchOptions& options) {
  const Device& device = options.device;
  if (serve_first_results(device)) return 0;

  const bool judged = device.info().kind != DeviceKind::integrated_gpu && !is_trial(device.info());
  const Sizes sizes = sizes_for(device.info());
  std::vector<Result> results = chosen_rows(device.info(), sizes, options.filter, judged);
  leave_out_interpreted(results);
  measure_own(device, sizes, results);
  if (options.peers) add_peers(device, sizes, results);
  if (judged) {
    const Result* copy = results[0].row.name == copy_row(sizes).name ? results.data() : nullptr;
    for (Result& result : results) result.verdict = judge(result, copy);
  }

  const auto print = options.json ? results_json : results_table;
  std::fputs(print(results, device.info()).c_str(), stdout);
  return std::ranges::all_of(results, [](const Result& r) { return r.own.has_value(); }) ? 0 : 1;
}

}  // namespace weft::cli
