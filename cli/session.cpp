#include "cli/session.hpp"

#include <algorithm>
#include <vector>

#include "base/format.hpp"
#include "cli/console.hpp"
#include "cli/values.hpp"
#include "device/automatic.hpp"
#include "weft/placement.hpp"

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

void explain(const Device& device, const std::string& reason) {
  const std::vector<Row> rows = rows_of(device.stop_profile());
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
  if (!limit && options.device.value_or("auto") == "auto" && detail::default_is_automatic()) {
    set_placement_handler([this](const Device& device, auto reason) { use(device, reason); });
    return;
  }
  // A cap is for one device, so "auto" may not move work to another.
  const Device device = select_device(options.device);
  set_default_device(device);
  if (limit) device.set_memory_limit(limit);
  use(device, "");
}

Session::~Session() { set_placement_handler({}); }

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
  if (!explain_) return;
  if (used_.empty()) device();
  std::uint64_t peak = 0;
  for (const auto& [device, reason] : used_) {
    explain(device, reason);
    peak = std::max(peak, device.statistics().peak_bytes);
  }
  tell(formatted("peak device bytes: {}", peak));
}

}  // namespace weft::cli
