#pragma once

#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "weft/executor_config.hpp"

namespace weft::jobs {

/// `vram_override`, else `WEFT_GPU_AVAILABLE_BYTES`, else `REV_GPU_AVAILABLE_BYTES`.
std::optional<std::uint64_t> stated_free_bytes(const ExecutorConfig& config);

/// The share of `free_bytes` that `memory_fill_ratio` allows.
std::uint64_t budget_bytes(std::uint64_t free_bytes, const ExecutorConfig& config);

/// The memory of one device that an executor's batches may hold, as buffers that they take in turn.
class Budget {
 public:
  explicit Budget(Device device) : device_(device) {}

  /// A job's use of the budget. The first sizes it, and the last gives its memory back.
  class Share {
   public:
    Share(Budget& budget, const ExecutorConfig& config);
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    Budget& budget;
    std::uint64_t capacity = 0;
  };

  /// A buffer of at least `size` bytes that no queued work uses. It waits while other batches hold
  /// the room; if there is none without them, that is an `out_of_memory` error.
  RawBuffer acquire(std::uint64_t size);
  /// Takes back such a buffer, which no queued work uses.
  void release(RawBuffer buffer);

  const Device& device() const { return device_; }
  /// The most that has been held since the budget was sized.
  std::uint64_t peak_bytes();

 private:
  RawBuffer take_spare(std::uint64_t size);
  RawBuffer allocate(std::uint64_t size);
  void drop_spares();

  const Device device_;
  std::mutex mutex_;
  std::condition_variable released_;
  unsigned jobs_ = 0, lent_ = 0;
  std::uint64_t capacity_ = 0, held_ = 0, peak_ = 0;
  std::vector<RawBuffer> spares_;
};

}  // namespace weft::jobs
