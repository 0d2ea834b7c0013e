#include "weft/kernel.hpp"

#include <memory_resource>

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/call.hpp"

namespace weft {
namespace {

using detail::Access;

detail::KernelState& state_of(const Kernel& kernel, std::string_view operation) {
  if (!kernel) fail(ErrorCode::invalid_argument, "{}: the handle refers to no kernel", operation);
  return *Access::state(kernel);
}

}  // namespace

const Reflection& Kernel::reflection() const { return state_of(*this, "reflection").reflection(); }

Device Kernel::device() const {
  return Access::handle<Device>(&state_of(*this, "device").device());
}

void Kernel::run(const Grid& grid, Arguments arguments) const {
  // On the stack, so that a dispatch allocates nothing, and a `Bindable` can run kernels itself.
  std::array<std::byte, 12 << 10> room;
  std::pmr::monotonic_buffer_resource memory(room.data(), room.size());
  detail::Call call(state_of(*this, "run"), grid, &memory);
  call.assign(arguments);
  call.bind();
  call.prepare();
  call.queue();
  call.report_writes();
}

}  // namespace weft
