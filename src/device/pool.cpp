#include "device/pool.hpp"

#include <algorithm>
#include <bit>

#include "base/format.hpp"
#include "base/rounding.hpp"

namespace weft::detail {
namespace {

/// How much free memory may be kept while more is allocated, for sizes that never come again.
std::uint64_t most_pooled(Memory memory, const AdapterInfo& info) {
  constexpr std::uint64_t least = 256 << 20;
  const bool own_memory = memory == Memory::device && info.kind == DeviceKind::discrete_gpu;
  return own_memory ? std::max(least, info.memory_bytes / 4) : 4 * least;
}

}  // namespace

std::uint64_t Pool::size_class(std::uint64_t size) {
  const std::uint64_t step = std::max<std::uint64_t>(256, std::bit_floor(size) / 16);
  return round_up(size, step);
}

Piece Pool::acquire(Memory memory, std::uint64_t size) {
  Shelf& shelf = this->shelf(memory);
  const bool limited = limit_ && memory == Memory::device;
  if (limited && (size > *limit_ || shelf.in_use > *limit_ - size)) {
    fail(ErrorCode::out_of_memory,
         "cannot allocate {} bytes on {}: {} are in use, and the memory limit is {} bytes", size,
         info_.id, shelf.in_use, *limit_);
  }
  if (size > info_.limits.buffer_bytes) {
    fail(ErrorCode::out_of_memory, "cannot allocate {} bytes on {}: a buffer there has at most {}",
         size, info_.id, info_.limits.buffer_bytes);
  }
  // Under a limit nothing is rounded, so that whatever adds up to the limit fits.
  const std::uint64_t capacity = limited ? size : size_class(size);
  std::optional<Piece> piece = reuse(memory, capacity);
  if (!piece) {
    if (shelf.pooled > most_pooled(memory, info_) ||
        (limited && shelf.in_use + shelf.pooled > *limit_ - size)) {
      trim(memory);
    }
    piece = allocate(memory, size, capacity);
  }
  shelf.in_use += piece->allocation.size;
  if (memory == Memory::device) peak_ = std::max(peak_, shelf.in_use);
  return *piece;
}

std::optional<Piece> Pool::reuse(Memory memory, std::uint64_t capacity) {
  Shelf& shelf = this->shelf(memory);
  const auto found = shelf.free.find(capacity);
  if (found == shelf.free.end() || found->second.empty()) return std::nullopt;
  Ring<Piece>& pieces = found->second;
  Piece piece;
  if (memory == Memory::device) {
    piece = pieces.back();  // The likeliest to be in the device's cache.
    pieces.pop_back();
  } else {
    if (!queue_.done(pieces.front().usage.last_use)) return std::nullopt;
    piece = pieces.front();
    pieces.pop_front();
  }
  shelf.pooled -= capacity;
  return piece;
}

Piece Pool::allocate(Memory memory, std::uint64_t size, std::uint64_t capacity) {
  std::optional<hal::Allocation> allocation = queue_.driver().allocate(memory, capacity);
  if (!allocation) {
    trim();
    allocation = queue_.driver().allocate(memory, size);
  }
  if (!allocation) {
    fail(ErrorCode::out_of_memory,
         "cannot allocate {} bytes of {} memory on {}: it is out of memory, with {} bytes in use",
         size, memory == Memory::device ? "device" : "host", info_.id, shelf(memory).in_use);
  }
  return {.allocation = *allocation};
}

void Pool::release(Memory memory, const Piece& piece) {
  Shelf& shelf = this->shelf(memory);
  shelf.free[piece.allocation.size].push_back(piece);
  shelf.in_use -= piece.allocation.size;
  shelf.pooled += piece.allocation.size;
}

void Pool::trim(Memory memory) {
  Shelf& shelf = this->shelf(memory);
  for (auto& [size, pieces] : shelf.free) {
    for (; !pieces.empty(); pieces.pop_front()) {
      queue_.wait(queue_.flush(pieces.front().usage.last_use));
      queue_.driver().free(memory, pieces.front().allocation);
      shelf.pooled -= size;
    }
  }
  shelf.free.clear();
}

void Pool::trim() {
  for (const Memory memory : {Memory::device, Memory::upload, Memory::readback}) trim(memory);
  queue_.collect();
}

void Pool::set_limit(std::optional<std::uint64_t> bytes) {
  limit_ = bytes;
  const Shelf& device = shelf(Memory::device);
  if (limit_ && device.in_use + device.pooled > *limit_) trim(Memory::device);
}

void Pool::report(DeviceStatistics& statistics) {
  statistics.bytes_in_use = shelf(Memory::device).in_use;
  statistics.bytes_pooled = shelf(Memory::device).pooled;
  statistics.peak_bytes = peak_;
}

}  // namespace weft::detail
