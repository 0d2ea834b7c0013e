#include <cstring>

#include "base/rounding.hpp"
#include "device/access.hpp"
#include "device/call.hpp"
#include "device/same_name.hpp"
#include "device/values.hpp"

// The short way from named arguments to the driver. It accepts only what `Call` would, and encodes
// the same command, so a case that is left out here is slower and nothing else.

namespace weft::detail {
namespace {

constexpr std::size_t most_arguments = 24;
constexpr std::size_t most_value_bytes = 1024;

bool fit_grid(const Grid& grid, const KernelState& kernel, std::array<std::uint32_t, 3>& groups) {
  if (grid.threads.given == grid.groups.given) return false;
  const Extent& extent = grid.threads.given ? grid.threads : grid.groups;
  const auto fit = [&](std::size_t axis, std::int64_t count) {
    const std::int64_t size = kernel.reflection().workgroup_size[axis];
    if (count > 1 && grid.threads.given) count = (count - 1) / size + 1;
    groups[axis] = static_cast<std::uint32_t>(count);
    return count > 0 && count <= kernel.device().info.limits.dispatch_groups[axis];
  };
  return fit(0, extent.x) && fit(1, extent.y) && fit(2, extent.z);
}

}  // namespace

inline bool Call::lower_buffer(const Parameter& parameter, const Argument& argument,
                               const DeviceState& device, hal::Argument& lowered) {
  const Slice slice = Access::slice(*static_cast<const RawBuffer*>(argument.data_));
  const bool is_known = argument.type_ == nullptr ||
                        argument.type_ == parameter.element_type.load(std::memory_order_relaxed);
  if (parameter.info->kind != BindingKind::storage || !is_known || slice.block == nullptr ||
      &slice.block->device != &device || slice.block->released ||
      slice.size < parameter.fixed_bytes || (slice.offset & (parameter.info->alignment - 1)) != 0) {
    return false;
  }
  lowered = {.buffer = slice.range(), .runtime_sized = parameter.stride != 0};
  if (parameter.stride == 0) return true;
  lowered.length = parameter.length(slice.size);
  return lowered.length >> 31 == 0 &&
         parameter.fixed_bytes + lowered.length * parameter.stride == slice.size;
}

inline bool Call::lower_value(const Parameter& parameter, const Argument& argument,
                              std::span<std::byte>& room, hal::Argument& lowered) {
  const Layout& layout = parameter.info->layout;
  const std::uint64_t padded = round_up(layout.size, 16);
  if (parameter.needs_buffer || padded == 0 || padded > room.size()) return false;
  std::byte* const bytes = room.data();
  room = room.subspan(padded);
  std::memset(bytes + padded - 16, 0, 16);
  lowered = {.buffer = {.size = layout.size}, .value = bytes};
  if (argument.kind_ == Argument::Kind::number) {
    return layout.kind == Layout::Kind::scalar &&
           store_number(argument.number_, layout.scalar, bytes);
  }
  const bool is_known = argument.type_ == nullptr ||
                        argument.type_ == parameter.value_type.load(std::memory_order_relaxed);
  if (argument.kind_ != Argument::Kind::bytes || argument.count_ != layout.size || !is_known) {
    return false;
  }
  std::memcpy(bytes, argument.data_, layout.size);
  return true;
}

bool Call::queue_if_plain(KernelState& kernel, const Grid& grid, Arguments arguments) {
  if (kernel.awaits_tables()) return false;
  const std::span<const Parameter> parameters = kernel.parameters();
  const std::size_t count = arguments.size();
  hal::Dispatch dispatch{.program = &kernel.program({})};
  if (count != parameters.size() || count > most_arguments || kernel.has_messages() ||
      !fit_grid(grid, kernel, dispatch.groups)) {
    return false;
  }
  DeviceState& device = kernel.device();
  return device.queue.locked([&] {
    if (device.profile.on()) return false;
    if (device.arguments.size() < count) device.arguments.resize(count);
    if (device.uses.size() < count) device.uses.resize(count);
    alignas(16) std::array<std::byte, most_value_bytes> values;
    std::span<std::byte> room(values);
    hal::Argument* const lowered = device.arguments.data();
    Use* const uses = device.uses.data();
    std::size_t buffers = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const Argument& argument = arguments[index];
      const Parameter& parameter = parameters[index];
      if (!same_name(argument.name_, parameter.name)) return false;
      if (argument.kind_ != Argument::Kind::buffer) {
        if (!lower_value(parameter, argument, room, lowered[index])) return false;
        continue;
      }
      if (!lower_buffer(parameter, argument, device, lowered[index])) return false;
      const Use use =
          Access::slice(*static_cast<const RawBuffer*>(argument.data_)).use(parameter.info->writes);
      for (const Use& earlier : std::span(uses, buffers)) {
        const bool may_overlap =
            earlier.usage == use.usage || earlier.usage->imported || use.usage->imported;
        if (may_overlap && (earlier.writes || use.writes)) return false;
      }
      uses[buffers++] = use;
    }
    dispatch.arguments = {lowered, count};
    device.queue.use({uses, buffers});
    device.queue.encoder().dispatch(dispatch);
    ++device.dispatches;
    return true;
  });
}

}  // namespace weft::detail
