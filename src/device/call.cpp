#include "device/call.hpp"

#include <algorithm>
#include <limits>

#include "base/format.hpp"
#include "device/kernel_log.hpp"
#include "device/plain/textures.hpp"

namespace weft::detail {
namespace {

std::array<std::uint32_t, 3> groups_of(const Grid& grid, const Reflection& kernel) {
  if (grid.threads.given == grid.groups.given) {
    fail(ErrorCode::invalid_argument, "kernel '{}': the grid needs either threads or groups",
         kernel.entry);
  }
  const Extent& extent = grid.threads.given ? grid.threads : grid.groups;
  const std::array counts = {extent.x, extent.y, extent.z};
  std::array<std::uint32_t, 3> groups{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (counts[axis] < 0) {
      fail(ErrorCode::invalid_argument, "kernel '{}': the grid's count along {} is negative: {}",
           kernel.entry, "xyz"[axis], counts[axis]);
    }
    std::uint64_t count = counts[axis];
    if (const std::uint32_t size = kernel.workgroup_size[axis]; grid.threads.given && size > 1) {
      count = (count + size - 1) / size;
    }
    constexpr std::uint32_t most = std::numeric_limits<std::uint32_t>::max();
    if (count > most) {
      fail(ErrorCode::limit_exceeded,
           "kernel '{}': the grid has {} workgroups along {}, and the limit is {}", kernel.entry,
           count, "xyz"[axis], most);
    }
    groups[axis] = static_cast<std::uint32_t>(count);
  }
  return groups;
}

/// Encodes `whole` in parts of at most `most` workgroups. Its last argument is `place`.
void encode_in_parts(hal::Encoder& encoder, const hal::Dispatch& whole,
                     const std::array<std::uint32_t, 3>& most,
                     std::array<std::uint32_t, 8>& place) {
  std::copy(whole.groups.begin(), whole.groups.end(), place.begin() + 3);
  hal::Dispatch part = whole;
  const auto start_at = [&](std::size_t axis, std::uint64_t first) {
    place[axis] = static_cast<std::uint32_t>(first);
    part.groups[axis] = std::min(most[axis], whole.groups[axis] - place[axis]);
  };
  for (std::uint64_t z = 0; z < whole.groups[2]; z += most[2]) {
    start_at(2, z);
    for (std::uint64_t y = 0; y < whole.groups[1]; y += most[1]) {
      start_at(1, y);
      for (std::uint64_t x = 0; x < whole.groups[0]; x += most[0]) {
        start_at(0, x);
        encoder.dispatch(part);
      }
    }
  }
}

}  // namespace

Call::Call(KernelState& kernel, const Grid& grid, std::pmr::memory_resource* memory)
    : Bindings(memory), kernel_(&kernel), groups_(groups_of(grid, kernel.reflection())) {
  start(signature_of(kernel));
  const auto& most = kernel.device().info.limits.dispatch_groups;
  split_ = groups_[0] > most[0] || groups_[1] > most[1] || groups_[2] > most[2];
}

Signature Call::signature_of(const KernelState& kernel) {
  return {&kernel.device(), "kernel", &kernel.declared(), kernel.parameters(), kernel.is_foreign()};
}

void Call::prepare() {
  require_apart();
  upload_values();
  if (!empty()) program_ = &kernel_->program(variant());
}

hal::Variant Call::variant() const {
  hal::Variant variant{.split_grid = split_};
  if (kernel_->is_foreign()) return variant;
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const Slice& slice = slots_[index].slice;
    if (slice.block == nullptr) continue;
    const Parameter& parameter = this->parameter(index);
    if (!parameter.needs_buffer && slots_[index].view == nullptr) {
      variant.buffer_mask |= std::uint64_t{1} << index;
    }
    variant.long_arrays |= parameter.stride != 0 && parameter.length(slice.size) >> 31 != 0;
    if (!parameter.info->writes) continue;
    const bool by_buffer = kernel_->device().queue.traits().aliases_whole_buffers;
    for (const Slot& other : slots_) {
      variant.aliased |= &other.slice != &slice && (by_buffer ? slice.block == other.slice.block
                                                              : slice.overlaps(other.slice));
    }
  }
  return variant;
}

void Call::encode(hal::Encoder& encoder, const Slice& log) const {
  if (empty()) return;
  std::vector<hal::Argument>& arguments = kernel_->device().arguments;
  arguments.clear();
  for (std::size_t index = 0; index < slots_.size(); ++index) arguments.push_back(lower(index));
  if (kernel_->device().plain_textures) expand_plain_textures(arguments);
  if (log.block != nullptr) arguments.push_back({.buffer = log.range()});
  if (indirect_.block != nullptr) {
    return encoder.dispatch_indirect({program_, groups_, arguments}, indirect_.range());
  }
  if (!split_) return encoder.dispatch({program_, groups_, arguments});
  std::array<std::uint32_t, 8> place{};
  arguments.push_back({.buffer = {.size = 6 * sizeof place[0]},
                       .value = reinterpret_cast<const std::byte*>(place.data())});
  encode_in_parts(encoder, {program_, groups_, arguments},
                  kernel_->device().info.limits.dispatch_groups, place);
}

void Call::queue() const {
  if (!kernel_->has_messages() || empty()) return queue_with({});
  run_with_log(*kernel_, [&](const Slice& log) { queue_with(log); });
}

void Call::queue_with(const Slice& log) const {
  DeviceState& device = kernel_->device();
  device.queue.locked([&] {
    require_live();
    if (empty()) return;
    std::uint64_t bytes = 0;
    device.uses.clear();
    for_each_buffer([&](const Slice& slice, bool writes) {
      device.uses.push_back(slice.use(writes));
      bytes += slice.size;
    });
    if (indirect_.block != nullptr) device.uses.push_back(indirect_.use(false));
    if (log.block != nullptr) device.uses.push_back(log.use(true));
    Profile::Start start = device.profile.begin();
    device.queue.use(device.uses);
    encode(device.queue.encoder(), log);
    ++device.dispatches;
    device.profile.end(std::move(start), kernel_->name(), bytes);
  });
}

}  // namespace weft::detail
