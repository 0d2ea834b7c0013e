#include "backends/vulkan/timeline.hpp"

#include <chrono>

#include "base/format.hpp"
#include "base/process.hpp"

namespace weft::vulkan {
namespace {

constexpr std::uint64_t forever = ~std::uint64_t{0};
/// A sleeping thread wakes tens of microseconds late, which matters only to short waits.
constexpr std::chrono::milliseconds spin_time{4};

thread_local Mark last_mark;

class ExitWait {
 public:
  ExitWait() = default;
  ExitWait(const ExitWait&) = delete;
  ExitWait& operator=(const ExitWait&) = delete;
  ~ExitWait() {
    if (generation_ != fork_generation()) return;
    try {
      last_mark.wait();
    } catch (const Error&) {
      return;  // A lost device is idle too.
    }
  }

 private:
  std::uint32_t generation_ = fork_generation();
};

}  // namespace

Timeline::Timeline(const Context& context) : context_(context) {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                   .pNext = &type};
  const Api& api = context.api;
  check(api.vkCreateSemaphore(api.device, &info, nullptr, &semaphore_), "make a semaphore");
}

std::uint64_t Timeline::completed() const {
  const Api& api = context_.api;
  std::uint64_t value = 0;
  check(api.vkGetSemaphoreCounterValue(api.device, semaphore_, &value), "finish its work");
  // Some drivers release every waiter this way when the device is lost.
  if (value == forever) throw_error(VK_ERROR_DEVICE_LOST, "finish its work");
  return value;
}

void Timeline::wait(std::uint64_t value) const {
  if (value == 0) return;
  if (context_.adapter.info.kind != DeviceKind::software) {
    const auto end = std::chrono::steady_clock::now() + spin_time;
    do {
      if (completed() >= value) return;
    } while (std::chrono::steady_clock::now() < end);
  }
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = &semaphore_,
                                 .pValues = &value};
  const Api& api = context_.api;
  check(api.vkWaitSemaphores(api.device, &info, forever), "finish its work");
  // A wait may succeed on a lost device.
  if (completed() < value) throw_error(VK_ERROR_DEVICE_LOST, "finish its work");
}

void wait_at_thread_exit(const Mark& mark) {
  thread_local const ExitWait wait;
  last_mark = mark;
}

Query Queries::take() {
  if (context_.adapter.queues.timestampValidBits == 0) {
    fail(ErrorCode::unsupported, "timestamp: {} has no timer", context_.adapter.info.name);
  }
  const std::lock_guard lock(mutex_);
  if (spare_.empty()) {
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = 512};
    const Api& api = context_.api;
    VkQueryPool pool = VK_NULL_HANDLE;
    check(api.vkCreateQueryPool(api.device, &info, nullptr, &pool), "make timestamps");
    for (std::uint32_t index = 0; index < info.queryCount; ++index) spare_.push_back({pool, index});
  }
  const Query query = spare_.back();
  spare_.pop_back();
  return query;
}

void Queries::give(const Query& query) {
  const std::lock_guard lock(mutex_);
  spare_.push_back(query);
}

double Queries::milliseconds_between(const Query& earlier, const Query& later) const {
  const Api& api = context_.api;
  const auto ticks_of = [&](const Query& query) {
    std::uint64_t ticks = 0;
    check(
        api.vkGetQueryPoolResults(api.device, query.pool, query.index, 1, sizeof ticks, &ticks,
                                  sizeof ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read a timestamp");
    return ticks;
  };
  // The counter wraps, so the difference takes its sign from the highest bit that counts.
  const std::uint32_t unused = 64 - context_.adapter.queues.timestampValidBits;
  const std::int64_t ticks =
      static_cast<std::int64_t>((ticks_of(later) - ticks_of(earlier)) << unused) >> unused;
  return static_cast<double>(ticks) * context_.adapter.tick_nanoseconds / 1e6;
}

double Timestamp::milliseconds_since(const hal::Timestamp& earlier) const {
  const auto& start = static_cast<const Timestamp&>(earlier);
  start.written_.wait();
  written_.wait();
  return queries_.milliseconds_between(start.query_, query_);
}

}  // namespace weft::vulkan
