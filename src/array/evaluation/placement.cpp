#include "array/evaluation/placement.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "array/choice/automatic.hpp"
#include "array/schedule/schedule.hpp"
#include "base/format.hpp"
#include "base/rounding.hpp"
#include "device/borrow.hpp"

namespace weft::arrays {
namespace {

// Two devices share no memory, so the bytes pass through the host, a bounded piece at a time.
void transfer(const RawBuffer& from, const RawBuffer& to) {
  if (from.size_bytes() == 0) return;
  if (from.device().info().backend == Backend::cpu) {
    from.device().wait();
    const auto* bytes = reinterpret_cast<const std::byte*>(from.native_address());
    return to.slice_bytes(0, from.size_bytes()).write_bytes({bytes, from.size_bytes()});
  }
  constexpr std::uint64_t piece_bytes = std::uint64_t{1} << 26;
  std::vector<std::byte> piece;
  for (std::uint64_t done = 0; done < from.size_bytes(); done += piece.size()) {
    piece.resize(std::min(piece_bytes, from.size_bytes() - done));
    from.slice_bytes(done, piece.size()).read_bytes(piece);
    to.slice_bytes(done, piece.size()).write_bytes(piece);
  }
}

std::uint64_t bytes_on(const Program& program, const Device& device) {
  std::uint64_t bytes = 0;
  for (const Leaf& leaf : program.leaves) {
    if (leaf.storage->device == device) bytes += leaf.storage->size_bytes();
  }
  return bytes;
}

}  // namespace

void settle(Storage& storage, const Device& device, RawBuffer buffer) {
  storage.buffer = std::move(buffer);
  storage.provisional = storage.provisional && device.info().backend == Backend::cpu;
  storage.device = device;
}

Device device_for(const Program& program, const Device& preferred) {
  const Device* pinned = nullptr;
  const Device* fullest = nullptr;
  for (const Leaf& leaf : program.leaves) {
    const Device& own = settled_device(*leaf.storage);
    if (!own) continue;
    if (pinned != nullptr) require_free_for("eval", *leaf.storage, *pinned);
    if (leaf.storage->pinned) pinned = &own;
    if (fullest == nullptr ||
        (own != *fullest && bytes_on(program, own) > bytes_on(program, *fullest))) {
      fullest = &own;
    }
  }
  if (pinned != nullptr) return *pinned;
  return preferred || fullest == nullptr ? preferred : *fullest;
}

Device device_or_default(const Program& program, const Device& preferred) {
  const Device device = device_for(program, preferred);
  return device ? device : default_device();
}

RawBuffer allocate_for(const Storage& storage, const Device& device) {
  return device.allocate(round_up(storage.size_bytes(), run_bytes),
                         {.label = "array", .zeroed = false});
}

void move_to(Storage& storage, const Device& device) {
  if (storage.device == device && !storage.host) return;
  const RawBuffer buffer = allocate_for(storage, device);
  if (!storage.host) {
    transfer(storage.buffer, buffer);
  } else {
    buffer.slice_bytes(0, storage.size_bytes())
        .write_bytes({storage.host.get(), storage.size_bytes()});
  }
  storage.host.reset();
  settle(storage, device, buffer);
}

void lend_to(Storage& storage, const Device& device) {
  if (storage.device == device) return;
  const auto address = reinterpret_cast<std::uintptr_t>(storage.host.get());
  if (storage.host && storage.count > 0 && address % size_of(storage.dtype) == 0) {
    if (RawBuffer buffer = detail::borrow(device, storage.host, storage.size_bytes())) {
      return settle(storage, device, std::move(buffer));
    }
  }
  move_to(storage, device);
}

void move_leaves(const Program& program, const Device& device) {
  for (const Leaf& leaf : program.leaves) {
    if (!leaf.positions) lend_to(*leaf.storage, device);
  }
}

void require_free_for(std::string_view operation, const Storage& storage, const Device& device) {
  if (!storage.pinned || storage.device == device) return;
  fail(ErrorCode::invalid_argument,
       "{}: an array that is pinned to {} cannot be used on {}; pin a copy of it there", operation,
       storage.device.info().id, device.info().id);
}

}  // namespace weft::arrays
