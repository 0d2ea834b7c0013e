#include "weft/kernel.hpp"

#include <memory_resource>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/call.hpp"
#include "device/indirect.hpp"

namespace weft {
namespace {

using detail::Access;

detail::KernelState& state_of(const Kernel& kernel, std::string_view operation) {
  if (!kernel) fail(ErrorCode::invalid_argument, "{}: the handle refers to no kernel", operation);
  return *Access::state(kernel);
}

/// Queues one dispatch; with `indirect`, that has the grid.
void run_call(detail::KernelState& kernel, const Grid& grid, const detail::Slice& indirect,
              Arguments arguments) {
  // On the stack, so that a dispatch allocates nothing, and a `Bindable` can run kernels itself.
  std::array<std::byte, 12 << 10> room;
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  detail::Call call(kernel, grid, &memory);
  call.make_indirect(indirect);
  call.assign(arguments);
  call.bind();
  call.prepare();
  call.queue();
  call.report_writes();
}

}  // namespace

const Reflection& Kernel::reflection() const { return state_of(*this, "reflection").reflection(); }

Device Kernel::device() const {
  return Access::handle<Device>(&state_of(*this, "device").device());
}

void Kernel::run(const Grid& grid, Arguments arguments) const {
  detail::KernelState& kernel = state_of(*this, "run");
  if (!detail::Call::queue_if_plain(kernel, grid, arguments)) run_call(kernel, grid, {}, arguments);
}

void Kernel::run_indirect(const RawBuffer& groups, Arguments arguments) const {
  detail::KernelState& kernel = state_of(*this, "run_indirect");
  const RawBuffer counts = detail::indirect_counts(kernel.device(), groups);
  if (!kernel.device().queue.traits().has_indirect) {
    return run_call(kernel, detail::read_grid(counts), {}, arguments);
  }
  const RawBuffer limited = detail::limit_grid(counts);
  run_call(kernel, {.groups = 1}, Access::slice(limited), arguments);
}

}  // namespace weft
