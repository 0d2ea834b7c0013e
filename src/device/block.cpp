#include "device/block.hpp"

#include <array>
#include <atomic>
#include <utility>

#include "base/format.hpp"
#include "device/access.hpp"

namespace weft::detail {
namespace {

/// Keeps the host's memory of a few blocks for the next ones, so that a staged transfer or a
/// temporary buffer needs no heap. It has no lock for a fork to catch, and is never destroyed.
template <class T>
struct Recycler {
  using value_type = T;

  Recycler() = default;
  template <class Other>
  Recycler(const Recycler<Other>& /*other*/) {}
  bool operator==(const Recycler&) const = default;

  T* allocate(std::size_t count) {
    for (std::atomic<T*>& place : spare) {
      if (count != 1 || place.load(std::memory_order_relaxed) == nullptr) continue;
      if (T* memory = place.exchange(nullptr, std::memory_order_acquire)) return memory;
    }
    return std::allocator<T>().allocate(count);
  }

  void deallocate(T* memory, std::size_t count) {
    for (std::atomic<T*>& place : spare) {
      if (count != 1 || place.load(std::memory_order_relaxed) != nullptr) continue;
      T* none = nullptr;
      if (place.compare_exchange_strong(none, memory, std::memory_order_release)) return;
    }
    std::allocator<T>().deallocate(memory, count);
  }

  static inline std::array<std::atomic<T*>, 16> spare{};
};

}  // namespace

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
  auto block = std::allocate_shared<Block>(Recycler<Block>(), device, memory, std::move(label));
  device.queue.locked([&] {
    if (size > 0) block->piece = device.pool.acquire(memory, size);
  });
  return Access::buffer(std::move(block), 0, size);
}

}  // namespace weft::detail
