#pragma once

#include <span>
#include <vector>

#include "weft/executor_config.hpp"

namespace weft::jobs {

/// The GPUs among `adapters`, each once: a vendor's cards come from the first back end that has
/// any.
std::vector<AdapterInfo> distinct_gpus(std::span<const AdapterInfo> adapters);

/// The default device if the user has named one that is not the CPU, or else each GPU of this
/// machine. None is opened that was not open already.
std::vector<AdapterInfo> gpus_for_jobs();

/// The devices that `config` lets a job use, GPUs first. Unless `with_gpus`, none is opened that
/// the CPU can stand in for. An error if there is no device.
std::vector<Device> devices_for(const ExecutorConfig& config, bool with_gpus);

}  // namespace weft::jobs
