#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "device/feature_names.hpp"

namespace weft::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string_view kind_name(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::discrete_gpu: return "discrete_gpu";
    case DeviceKind::integrated_gpu: return "integrated_gpu";
    case DeviceKind::cpu: return "cpu";
    case DeviceKind::software: break;
  }
  return "software";
}

Json json_of(const Features& features) {
  Json flags;
  for (const auto& [flag, name] : detail::feature_names) flags[std::string(name)] = features.*flag;
  return flags;
}

Json json_of(const Limits& limits) {
  return {{"buffer_bytes", limits.buffer_bytes},
          {"workgroup_bytes", limits.workgroup_bytes},
          {"workgroup_invocations", limits.workgroup_invocations},
          {"workgroup_size", limits.workgroup_size},
          {"dispatch_groups", limits.dispatch_groups}};
}

Json json_of(const AdapterInfo& adapter) {
  return {{"id", adapter.id},
          {"backend", std::string(name_of(adapter.backend))},
          {"name", adapter.name},
          {"memory_bytes", adapter.memory_bytes},
          {"kind", std::string(kind_name(adapter.kind))},
          {"vendor", adapter.vendor},
          {"driver", adapter.driver},
          {"compute_units", adapter.compute_units},
          {"subgroup_size", adapter.subgroup_size},
          {"subnormals", adapter.subnormals},
          {"limits", json_of(adapter.limits)},
          {"features", json_of(adapter.features)}};
}

}  // namespace

void devices(bool json) {
  if (json) {
    Json list = Json::array();
    for (const AdapterInfo& adapter : adapters()) list.push_back(json_of(adapter));
    print(list.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    return;
  }
  constexpr double gibibyte = 1 << 30;
  for (const AdapterInfo& adapter : adapters()) {
    print(formatted("{:<9} {}, {:.1f} GiB\n", adapter.id, adapter.name,
                    adapter.memory_bytes / gibibyte));
  }
  for (const AbsentBackend& absent : absent_backends()) {
    print(formatted("{:<9} none: {}\n", name_of(absent.backend), absent.reason));
  }
}

}  // namespace weft::cli
