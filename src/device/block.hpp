#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "device/device_state.hpp"

namespace weft::detail {

/// The memory behind a buffer and its slices. What can change is under the queue's lock.
struct Block : std::enable_shared_from_this<Block> {
  Block(DeviceState& owner, Memory kind, std::string name)
      : device(owner), memory(kind), label(std::move(name)) {}
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block() { release(); }

  /// Takes the lock, and gives the memory back to the pool.
  void release() noexcept;
  /// "the buffer", with its label if it has one.
  std::string description() const;
  /// An error that starts with `operation`, if the memory was released.
  void require_live(std::string_view operation) const;

  DeviceState& device;
  const Memory memory;
  const std::string label;
  Piece piece;  ///< No allocation for an empty buffer.
  bool released = false;
  bool exported = false;   ///< Whether others have its address, and can queue work that we miss.
  bool read_only = false;  ///< Whether it was imported so.
  std::atomic<int> outside_writers = 0;  ///< The imports and exports that may change it unseen.
};

/// A range of a block that something else keeps alive.
struct Slice {
  Block* block = nullptr;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  bool operator==(const Slice&) const = default;
  hal::Range range() const { return {block->piece.allocation.handle, offset, size}; }
  Use use(bool writes) const { return {&block->piece.usage, writes}; }
  Slice part(std::uint64_t first, std::uint64_t count) const {
    return {block, offset + first, count};
  }
  /// Null if the host cannot see the memory.
  std::byte* host() const {
    std::byte* start = block->piece.allocation.host;
    return start == nullptr ? nullptr : start + offset;
  }
  bool overlaps(const Slice& other) const {
    if (size == 0 || other.size == 0) return false;
    if (block != other.block && !block->piece.usage.imported &&
        !other.block->piece.usage.imported) {
      return false;
    }
    const std::uint64_t first = block->piece.allocation.address + offset;
    const std::uint64_t second = other.block->piece.allocation.address + other.offset;
    return first < second + other.size && second < first + size;
  }
};

/// The slice that `buffer` refers to; an error that starts with `operation` if there is none.
Slice slice_of(const RawBuffer& buffer, std::string_view operation);

/// A new buffer with arbitrary contents.
RawBuffer allocate(DeviceState& device, Memory memory, std::uint64_t size, std::string label = {});

}  // namespace weft::detail
