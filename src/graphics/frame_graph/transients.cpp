#include <algorithm>
#include <functional>
#include <utility>

#include "device/access.hpp"
#include "device/image.hpp"
#include "graphics/frame_graph/state.hpp"

namespace weft::detail {
namespace {

/// A transient resource, and the first and last steps that use it.
struct Tenant {
  FrameGraphState::Resource* resource = nullptr;
  std::size_t first = 0, last = 0;
  std::uint64_t bytes = 0;
  TextureOptions checked;
};

std::vector<Tenant> tenants_of(FrameGraphState& graph, DeviceState& device) {
  const std::vector<FrameGraphState::Step>& steps = *graph.steps;
  std::vector<Tenant> tenants;
  for (std::size_t first = 0; first < steps.size(); ++first) {
    for (const std::size_t index : steps[first].begins) {
      FrameGraphState::Resource& resource = graph.resources[index];
      Tenant tenant{&resource, first, steps.size() - 1, resource.bytes};
      while (!graph.passes[steps[tenant.last].pass].uses(index)) --tenant.last;
      if (resource.is_texture) {
        tenant.checked = checked_options(device, resource.options);
        tenant.bytes =
            device.queue.guarded([&] { return textures_of(device).bytes_for(tenant.checked); });
      }
      tenants.push_back(std::move(tenant));
    }
  }
  return tenants;
}

/// Groups whose members are never used at once, each with its largest first.
std::vector<std::vector<Tenant>> share(std::vector<Tenant> tenants) {
  std::ranges::stable_sort(tenants, std::greater(), &Tenant::bytes);
  std::vector<std::vector<Tenant>> groups;
  for (Tenant& tenant : tenants) {
    const auto is_apart = [&](const Tenant& other) {
      return other.last < tenant.first || tenant.last < other.first;
    };
    const auto group = std::ranges::find_if(
        groups, [&](const auto& members) { return std::ranges::all_of(members, is_apart); });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(tenant));
  }
  return groups;
}

}  // namespace

void place_transients(FrameGraphState& graph) {
  // The old memory goes first, so that the pool can give it out again.
  for (FrameGraphState::Resource& resource : graph.resources) {
    if (resource.is_imported) continue;
    resource.texture = {};
    resource.buffer = {};
  }
  graph.bytes = graph.unshared_bytes = 0;
  DeviceState& device = state_of(graph.device, "frame graph");
  for (const std::vector<Tenant>& group : share(tenants_of(graph, device))) {
    const RawBuffer memory =
        allocate(device, Memory::device, group[0].bytes, group[0].resource->label());
    graph.bytes += group[0].bytes;
    for (const Tenant& tenant : group) {
      graph.unshared_bytes += tenant.bytes;
      if (tenant.resource->is_texture) {
        tenant.resource->texture = place_image(tenant.checked, memory)->whole();
      } else {
        tenant.resource->buffer = memory.slice_bytes(0, tenant.bytes);
      }
    }
  }
  graph.is_placed = true;
}

}  // namespace weft::detail
