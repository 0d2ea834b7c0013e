#include "device/borrow.hpp"

#include <utility>

#include "device/access.hpp"

namespace weft::detail {
namespace {

void give_back(Block& block) noexcept {
  const Piece piece = std::exchange(block.piece, {});
  Queue& queue = block.device.queue;
  try {
    queue.locked([&] {
      queue.wait(queue.flush(piece.usage.last_use));
      queue.driver().give_back(piece.allocation);
    });
  } catch (const Error&) {
    return;  // A device that is lost, or is the parent process's, runs nothing more here.
  }
}

RawBuffer lend(const Device& device, std::shared_ptr<const std::byte> bytes, std::uint64_t size,
               bool writable) {
  DeviceState& state = *Access::state(device);
  const std::span lent(const_cast<std::byte*>(bytes.get()), size);
  const auto allocation =
      state.queue.locked([&] { return state.queue.driver().borrow(lent, writable); });
  if (!allocation) return {};
  std::shared_ptr<Block> block(new Block(state, Memory::device, "array"),
                               [bytes = std::move(bytes)](Block* last) mutable {
                                 give_back(*last);
                                 delete last;
                                 bytes.reset();
                               });
  block->piece.allocation = *allocation;
  return Access::buffer(std::move(block), 0, size);
}

}  // namespace

RawBuffer borrow(const Device& device, std::shared_ptr<const std::byte> bytes, std::uint64_t size) {
  return lend(device, std::move(bytes), size, false);
}

RawBuffer borrow_writable(const Device& device, std::span<std::byte> bytes) {
  return lend(device, {std::shared_ptr<void>(), bytes.data()}, bytes.size(), true);
}

}  // namespace weft::detail
