#include "weft/command_list.hpp"

#include "base/format.hpp"
#include "device/access.hpp"
#include "device/recording.hpp"

namespace weft {
namespace {

using detail::Access;
using detail::Recording;

/// Runs `work` on the list's recording, under that one's lock.
template <class Work>
auto with_lock(const CommandList& list, std::string_view operation, const Work& work) {
  Recording* recording = Access::state(list).get();
  if (recording == nullptr) {
    fail(ErrorCode::invalid_argument, "{}: the handle refers to no command list", operation);
  }
  recording->device().queue.require_usable();
  const std::lock_guard lock(recording->mutex());
  return work(*recording);
}

}  // namespace

std::size_t CommandList::run(const Kernel& kernel, const Grid& grid, Arguments arguments) {
  if (!kernel) fail(ErrorCode::invalid_argument, "run: the handle refers to no kernel");
  return with_lock(*this, "run", [&](Recording& recording) {
    return recording.add_dispatch(Access::state(kernel), grid, arguments);
  });
}

std::size_t CommandList::copy(const RawBuffer& destination, const RawBuffer& source) {
  return with_lock(*this, "copy",
                   [&](Recording& recording) { return recording.add_copy(destination, source); });
}

std::size_t CommandList::fill(const RawBuffer& destination, std::byte value) {
  return with_lock(*this, "fill",
                   [&](Recording& recording) { return recording.add_fill(destination, value); });
}

void CommandList::set(std::size_t command, Arguments arguments) {
  with_lock(*this, "set", [&](Recording& recording) { recording.set(command, arguments); });
}

void CommandList::replay(Arguments arguments) {
  with_lock(*this, "replay", [&](Recording& recording) {
    recording.set_everywhere(arguments);
    recording.replay();
  });
}

std::size_t CommandList::size() const {
  return with_lock(*this, "size", [](const Recording& recording) { return recording.size(); });
}

}  // namespace weft
