#include "device/indirect.hpp"

#include <array>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/own_kernels.hpp"
#include "device/transfer.hpp"

namespace weft::detail {

namespace {

using Counts = std::array<std::uint32_t, 3>;

}  // namespace

RawBuffer indirect_counts(DeviceState& device, const RawBuffer& groups) {
  const Slice slice = slice_of(groups, "run_indirect");
  const Block& block = *slice.block;
  if (&block.device != &device) {
    fail(ErrorCode::invalid_argument, "run_indirect: {} of groups is on {}, and the kernel on {}",
         block.description(), block.device.info.id, device.info.id);
  }
  if (slice.size < sizeof(Counts) || slice.offset % 4 != 0) {
    fail(ErrorCode::invalid_argument,
         "run_indirect: {} of groups has {} bytes from byte {}, and needs 12 from a multiple of 4",
         block.description(), slice.size, slice.offset);
  }
  device.queue.locked([&] { block.require_live("run_indirect"); });
  return groups.slice_bytes(0, sizeof(Counts));
}

Grid read_grid(const RawBuffer& counts) {
  const Slice slice = Access::slice(counts);
  Counts groups{};
  read_back(slice, std::as_writable_bytes(std::span(groups)));
  const Counts& most = slice.block->device.info.limits.dispatch_groups;
  if (groups[0] > most[0] || groups[1] > most[1] || groups[2] > most[2]) return {.groups = 0};
  return {.groups = {groups[0], groups[1], groups[2]}};
}

RawBuffer limit_grid(const RawBuffer& counts) {
  DeviceState& device = Access::slice(counts).block->device;
  RawBuffer limited = allocate(device, Memory::device, sizeof(Counts));
  const auto [x, y, z] = device.info.limits.dispatch_groups;
  Access::handle<Device>(&device)
      .kernel(embedded_text(device_kernels(), "limit_grid.wgsl"), {.file = "limit_grid.wgsl"})
      .run({.groups = 1}, {{"counts", counts}, {"limited", limited}, {"most", {x, y, z}}});
  return limited;
}

}  // namespace weft::detail
