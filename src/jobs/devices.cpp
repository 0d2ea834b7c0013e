#include "jobs/devices.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/process.hpp"
#include "device/automatic.hpp"
#include "device/notice.hpp"
#include "device/selection.hpp"
#include "device/self_test.hpp"

namespace weft::jobs {
namespace {

bool is_cpu(const Device& device) { return device.info().backend == Backend::cpu; }

std::vector<Device> open_gpus() {
  if (!detail::default_is_automatic()) {
    const Device named = default_device();
    return is_cpu(named) ? std::vector<Device>() : std::vector{named};
  }
  std::vector<Device> gpus;
  for (const AdapterInfo& adapter : gpus_for_jobs()) {
    try {
      const Device gpu = open_device(adapter.id);
      detail::require_trusted(gpu);
      gpus.push_back(gpu);
    } catch (const Error& error) {
      detail::notify(formatted("jobs go on without {}", error.what()));
    }
  }
  return gpus;
}

}  // namespace

std::vector<AdapterInfo> distinct_gpus(std::span<const AdapterInfo> adapters) {
  std::vector<AdapterInfo> gpus;
  for (const AdapterInfo& adapter : adapters) {
    const bool seen = std::ranges::any_of(gpus, [&](const AdapterInfo& earlier) {
      return earlier.backend != adapter.backend &&
             (earlier.vendor == adapter.vendor || earlier.name == adapter.name);
    });
    if (detail::is_gpu(adapter) && !seen) gpus.push_back(adapter);
  }
  return gpus;
}

std::vector<AdapterInfo> gpus_for_jobs() {
  if (detail::default_is_automatic()) {
    return may_have_gpu() ? distinct_gpus(adapters()) : std::vector<AdapterInfo>();
  }
  const Device named = default_device();
  return is_cpu(named) ? std::vector<AdapterInfo>() : std::vector{named.info()};
}

std::vector<Device> devices_for(const ExecutorConfig& config, bool with_gpus) {
  const ExecutionMode mode = config.execution_mode;
  if (mode == ExecutionMode::prefer_cpu) return {open_device("cpu")};
  std::vector<Device> devices = config.devices;
  if (devices.empty()) {
    if (with_gpus) devices = open_gpus();
    devices.push_back(open_device("cpu"));
  }
  if (mode == ExecutionMode::gpu_only) std::erase_if(devices, is_cpu);
  if (devices.empty()) {
    fail(ErrorCode::device_not_found, "the execution mode is gpu_only, and there is no GPU to use");
  }
  std::stable_partition(devices.begin(), devices.end(), [](auto& one) { return !is_cpu(one); });
  return devices;
}

}  // namespace weft::jobs
