#include "jobs/budget.hpp"

#include <algorithm>
#include <charconv>

#include "base/format.hpp"
#include "base/process.hpp"
#include "device/streaming.hpp"

namespace weft::jobs {
namespace {

std::uint64_t probe(const Device& device) {
  try {
    return detail::available_bytes(device);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::device_lost) throw;
    return device.info().memory_bytes;  // Its first batch will find the loss, and report it.
  }
}

}  // namespace

std::optional<std::uint64_t> stated_free_bytes(const ExecutorConfig& config) {
  if (config.vram_override) return config.vram_override;
  for (const char* name : {"WEFT_GPU_AVAILABLE_BYTES", "REV_GPU_AVAILABLE_BYTES"}) {
    const std::optional<std::string> text = environment(name);
    if (!text) continue;
    std::uint64_t bytes = 0;
    const char* end = text->data() + text->size();
    const auto [stop, error] = std::from_chars(text->data(), end, bytes);
    if (error != std::errc() || stop != end || bytes == 0) {
      fail(ErrorCode::invalid_argument, "{} is '{}'; it must be a whole number of bytes, from 1",
           name, *text);
    }
    return bytes;
  }
  return std::nullopt;
}

std::uint64_t budget_bytes(std::uint64_t free_bytes, const ExecutorConfig& config) {
  return static_cast<std::uint64_t>(std::min(static_cast<double>(free_bytes), 0x1p62) *
                                    config.memory_fill_ratio);
}

Budget::Share::Share(Budget& shared, const ExecutorConfig& config) : budget(shared) {
  const std::lock_guard lock(budget.mutex_);
  if (budget.jobs_ == 0) {
    const std::optional<std::uint64_t> stated = stated_free_bytes(config);
    budget.capacity_ = budget_bytes(stated ? *stated : probe(budget.device_), config);
    budget.peak_ = 0;
  }
  ++budget.jobs_;
  capacity = budget.capacity_;
}

Budget::Share::~Share() {
  const std::lock_guard lock(budget.mutex_);
  if (--budget.jobs_ > 0) return;
  budget.spares_.clear();
  budget.held_ = 0;
}

RawBuffer Budget::take_spare(std::uint64_t size) {
  const auto fitting = std::ranges::lower_bound(spares_, size, {}, &RawBuffer::size_bytes);
  if (fitting == spares_.end()) return {};
  RawBuffer buffer = std::move(*fitting);
  spares_.erase(fitting);
  return buffer;
}

void Budget::drop_spares() {
  for (const RawBuffer& spare : spares_) held_ -= detail::allocated_size(spare.size_bytes());
  spares_.clear();
  detail::trim_device_memory(device_);
}

/// Nothing if there is no room, but there may be once another batch is done.
RawBuffer Budget::allocate(std::uint64_t size) {
  const std::uint64_t taken = detail::allocated_size(size);
  if (held_ + taken > capacity_) drop_spares();
  if (held_ + taken > capacity_) return {};
  try {
    RawBuffer buffer = device_.allocate(size, {.label = "batch", .zeroed = false});
    peak_ = std::max(peak_, held_ += taken);
    return buffer;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory || (lent_ == 0 && spares_.empty())) throw;
  }
  if (spares_.empty()) return {};
  drop_spares();
  return allocate(size);
}

RawBuffer Budget::acquire(std::uint64_t size) {
  std::unique_lock lock(mutex_);
  if (detail::allocated_size(size) > capacity_) {
    fail(ErrorCode::out_of_memory, "the batch needs {} bytes on {}, and the budget is {}", size,
         device_.info().id, capacity_);
  }
  for (;; released_.wait(lock)) {
    if (RawBuffer spare = take_spare(size)) {
      ++lent_;
      return spare;
    }
    RawBuffer buffer = allocate(size);
    if (!buffer) continue;
    ++lent_;
    lock.unlock();
    try {
      // The pool hands out memory that queued work may still use, and channels do not queue.
      device_.finished().wait();
    } catch (const Error&) {
      release(buffer);
      throw;
    }
    return buffer;
  }
}

void Budget::release(RawBuffer buffer) {
  const std::lock_guard lock(mutex_);
  --lent_;
  const auto place =
      std::ranges::lower_bound(spares_, buffer.size_bytes(), {}, &RawBuffer::size_bytes);
  spares_.insert(place, std::move(buffer));
  released_.notify_all();
}

std::uint64_t Budget::peak_bytes() {
  const std::lock_guard lock(mutex_);
  return peak_;
}

}  // namespace weft::jobs
