#include "device/block.hpp"

#include <utility>

#include "base/format.hpp"
#include "device/access.hpp"

namespace weft::detail {

void Block::release() noexcept {
  if (device.queue.forked()) return;
  const std::lock_guard lock(device.queue.mutex());
  if (std::exchange(released, true) || piece.allocation.size == 0) return;
  if (piece.usage.imported) return;
  if (exported) piece.usage.last_use = piece.usage.last_write = device.queue.current();
  device.pool.release(memory, piece);
}

std::string Block::description() const {
  return label.empty() ? "the buffer" : formatted("the buffer '{}'", label);
}

void Block::require_live(std::string_view operation) const {
  if (released) fail(ErrorCode::invalid_argument, "{}: {} was released", operation, description());
}

Slice slice_of(const RawBuffer& buffer, std::string_view operation) {
  if (!buffer) fail(ErrorCode::invalid_argument, "{}: the handle refers to no buffer", operation);
  return Access::slice(buffer);
}

RawBuffer allocate(DeviceState& device, Memory memory, std::uint64_t size, std::string label) {
  auto block = std::make_shared<Block>(device, memory, std::move(label));
  device.queue.locked([&] {
    if (size > 0) block->piece = device.pool.acquire(memory, size);
  });
  return Access::buffer(std::move(block), 0, size);
}

}  // namespace weft::detail
