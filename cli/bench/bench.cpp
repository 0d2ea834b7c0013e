#include "cli/bench/bench.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

#include "base/format.hpp"
#include "cli/bench/peers.hpp"
#include "cli/bench/results.hpp"
#include "cli/bench/workload.hpp"

namespace weft::cli {
namespace {

using namespace benchmark;

void tell(const std::string& line) { std::fputs((line + '\n').c_str(), stderr); }

/// The rows that `filter` chooses, after the copy if it is chosen or one of them is judged by it.
std::vector<Result> chosen_rows(const Sizes& sizes, const std::string& filter, bool judged) {
  std::vector<Result> chosen;
  const Row copy = copy_row(sizes);
  std::string names = copy.name;
  bool with_copy = copy.name.find(filter) != std::string::npos;
  for (const auto& group : {array_rows(sizes), kernel_rows(sizes), first_result_rows()}) {
    for (const Row& row : group) {
      names += "\n  " + row.name;
      if (row.name.find(filter) == std::string::npos) continue;
      chosen.push_back({row});
      with_copy |= judged && row.target.share_of_copy != 0;
    }
  }
  if (with_copy) chosen.insert(chosen.begin(), {copy});
  if (chosen.empty()) {
    fail(ErrorCode::invalid_argument, "bench: no row has \"{}\" in its name; the rows are:\n  {}",
         filter, names);
  }
  return chosen;
}

void measure_own(const Device& device, const Sizes& sizes, std::span<Result> results) {
  Workload workload(device, sizes.elements());
  for (Result& result : results) {
    try {
      result.own = result.row.measure(workload);
      tell(formatted("{}: {:.4f} ms", result.row.name, result.own->milliseconds));
    } catch (const Error& error) {
      result.error = error.what();
      tell(formatted("{}: {}", result.row.name, result.error));
    }
  }
}

void add_peers(const Device& device, std::span<Result> results) {
  if (device.info().backend != Backend::cuda) {
    return tell(formatted("no peers: they run on CUDA, and this is {}", device.info().id));
  }
  try {
    device.trim();
  } catch (const Error& error) {
    // The times that were taken before the device failed are still worth printing.
    tell(error.what());
  }
  measure_peers(device.info(), results);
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

  // The targets are for a GPU.
  const bool judged = device.info().kind == DeviceKind::discrete_gpu;
  const Sizes sizes = sizes_for(device.info());
  std::vector<Result> results = chosen_rows(sizes, options.filter, judged);
  measure_own(device, sizes, results);
  if (options.peers) add_peers(device, results);
  if (judged) {
    const Result* copy = results[0].row.name == copy_row(sizes).name ? results.data() : nullptr;
    for (Result& result : results) result.verdict = judge(result, copy);
  }

  const auto print = options.json ? results_json : results_table;
  std::fputs(print(results, device.info()).c_str(), stdout);
  return std::ranges::all_of(results, [](const Result& r) { return r.own.has_value(); }) ? 0 : 1;
}

}  // namespace weft::cli
