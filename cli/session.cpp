#include "cli/session.hpp"

#include <algorithm>
#include <vector>

#include "base/format.hpp"
#include "cli/console.hpp"
#include "cli/values.hpp"

namespace weft::cli {
namespace {

/// Work of one name that ran several times in a row, such as the pieces of an upload.
struct Row {
  ProfileRecord total;
  std::size_t runs = 0;
};

std::vector<Row> rows_of(const std::vector<ProfileRecord>& records) {
  std::vector<Row> rows;
  for (const ProfileRecord& record : records) {
    if (rows.empty() || rows.back().total.name != record.name) rows.push_back({{record.name}});
    rows.back().total.milliseconds += record.milliseconds;
    rows.back().total.bytes += record.bytes;
    ++rows.back().runs;
  }
  return rows;
}

void explain(const Device& device) {
  const std::vector<Row> rows = rows_of(device.stop_profile());
  std::size_t width = 4;
  for (const Row& row : rows) width = std::max(width, row.total.name.size());

  tell(formatted("device: {} ({})", device.info().id, device.info().name));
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
  tell(formatted("peak device bytes: {}", statistics.peak_bytes));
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
  device_ = select_device(options.device);
  if (limit) device_.set_memory_limit(limit);
  if (explain_) device_.start_profile();
}

void Session::finish() const {
  device_.wait();
  if (explain_) explain(device_);
}

}  // namespace weft::cli
