#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>

#include "base/ring.hpp"
#include "device/queue.hpp"

namespace weft::detail {

/// An allocation, with what queued work does to it; that outlives the buffer that it served.
struct Piece {
  hal::Allocation allocation;
  Usage usage;
};

/// Keeps allocations for reuse, by size class. Every call needs the queue's lock.
///
/// Device memory is reused at once, because the queue runs in order and the host waits before it
/// touches any. Upload and readback memory is reused only when the device is done with it, so that
/// the host need not wait.
class Pool {
 public:
  Pool(Queue& queue, const AdapterInfo& info) : queue_(queue), info_(info) {}

  /// What `size` is rounded to: sixteen classes to each doubling, so at most a sixteenth is wasted.
  static std::uint64_t size_class(std::uint64_t size);

  /// At least `size` bytes, which is not 0, or an `out_of_memory` error.
  Piece acquire(Memory memory, std::uint64_t size);
  /// Takes back what `acquire` gave. It calls no driver.
  void release(Memory memory, const Piece& piece);
  /// Waits until the device is done with the free allocations, and frees them.
  void trim(Memory memory);
  void trim();

  void set_limit(std::optional<std::uint64_t> bytes);
  std::optional<std::uint64_t> limit() const { return limit_; }
  void reset_peak() { peak_ = shelf(Memory::device).in_use; }
  /// Fills in the counters of memory.
  void report(DeviceStatistics& statistics);

 private:
  struct Shelf {
    std::map<std::uint64_t, Ring<Piece>> free;  ///< By size, each oldest first.
    std::uint64_t pooled = 0;
    std::uint64_t in_use = 0;
  };

  Shelf& shelf(Memory memory) { return shelves_[static_cast<std::size_t>(memory)]; }
  std::optional<Piece> reuse(Memory memory, std::uint64_t capacity);
  Piece allocate(Memory memory, std::uint64_t size, std::uint64_t capacity);

  Queue& queue_;
  const AdapterInfo& info_;
  std::array<Shelf, 3> shelves_;
  std::optional<std::uint64_t> limit_;
  std::uint64_t peak_ = 0;
};

}  // namespace weft::detail
