#include "device/selection.hpp"

#include <cstddef>

#include "base/format.hpp"
#include "device/features.hpp"
#include "device/self_test.hpp"

namespace weft::detail {
namespace {

/// Whether a device only imitates a GPU, more slowly than the `cpu` back end runs.
bool is_imitation(const AdapterInfo& adapter) {
  return adapter.kind == DeviceKind::software && adapter.backend != Backend::check;
}

/// The devices of `backend` that meet `preference`.
std::vector<AdapterInfo> candidates(Catalog& catalog, Backend backend,
                                    const DevicePreference& preference) {
  const bool gpus_only = preference.backends.empty() && preference.kind != DeviceKind::software;
  // Starting these loads every driver, and a software one brings a whole compiler with it.
  const bool is_slow_to_start = backend > Backend::cuda && backend < Backend::cpu;
  if (gpus_only && is_slow_to_start && !catalog.may_have_gpu()) return {};
  std::vector<AdapterInfo> found = catalog.adapters(backend);
  std::erase_if(found, [&](const AdapterInfo& adapter) {
    return (gpus_only && is_imitation(adapter)) || adapter.memory_bytes < preference.memory_bytes ||
           !missing_features(preference.features, adapter.features).empty();
  });
  return found;
}

/// Opens the first candidate that is, or is not, of the preferred kind and can be used.
Device open_first(Catalog& catalog, const DevicePreference& preference, bool of_kind,
                  std::string& failures) {
  std::vector<Backend> backends = preference.backends;
  if (backends.empty()) {
    backends = all_backends();
    std::erase(backends, Backend::check);
  }
  for (const Backend backend : backends) {
    for (const AdapterInfo& adapter : candidates(catalog, backend, preference)) {
      if ((adapter.kind == preference.kind) != of_kind) continue;
      try {
        const Device device = catalog.open(backend, adapter.id);
        if (preference.backends.empty()) require_trusted(device);
        return device;
      } catch (const Error& error) {
        failures += formatted("{}{}", failures.empty() ? "" : "; ", error.what());
      }
    }
  }
  return {};
}

}  // namespace

std::vector<Backend> all_backends() {
  std::vector<Backend> backends(static_cast<std::size_t>(Backend::check) + 1);
  for (std::size_t i = 0; i < backends.size(); ++i) backends[i] = static_cast<Backend>(i);
  return backends;
}

bool is_gpu(const AdapterInfo& adapter) {
  return adapter.kind == DeviceKind::discrete_gpu || adapter.kind == DeviceKind::integrated_gpu;
}

Device open_best(Catalog& catalog, const DevicePreference& preference, std::string& failures) {
  if (preference.kind) {
    if (const Device device = open_first(catalog, preference, true, failures)) return device;
  }
  if (const Device device = open_first(catalog, preference, false, failures)) return device;
  std::string wanted;
  for (const Backend backend : preference.backends) {
    const std::string reason = catalog.reason(backend);
    wanted += formatted("; {}: {}", name_of(backend), reason.empty() ? "not suitable" : reason);
  }
  const std::string features = missing_features(preference.features, {});
  fail(ErrorCode::device_not_found, "choose_device: no device has {} bytes of memory{}{}{}{}{}",
       preference.memory_bytes, features.empty() ? "" : " and ", features, wanted,
       failures.empty() ? "" : "; ", failures);
}

}  // namespace weft::detail
