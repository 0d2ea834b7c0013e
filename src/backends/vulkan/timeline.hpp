#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "backends/vulkan/context.hpp"
#include "hal/device.hpp"

namespace weft::vulkan {

/// A timeline semaphore, whose values count from 1. Any thread may call it at any time.
class Timeline {
 public:
  explicit Timeline(const Context& context);

  VkSemaphore handle() const { return semaphore_; }
  std::uint64_t completed() const;
  void wait(std::uint64_t value) const;

 private:
  const Context& context_;
  VkSemaphore semaphore_ = VK_NULL_HANDLE;
};

/// The end of one submission. The default is complete.
struct Mark {
  const Timeline* timeline = nullptr;
  std::uint64_t value = 0;

  bool complete() const { return timeline == nullptr || timeline->completed() >= value; }
  void wait() const {
    if (timeline != nullptr) timeline->wait(value);
  }
};

/// Makes this thread wait for `mark` when it ends, in place of any earlier one. A software driver
/// works on threads of this process, which must be idle before `exit` destroys its globals.
void wait_at_thread_exit(const Mark& mark);

/// A place for one timestamp.
struct Query {
  VkQueryPool pool = VK_NULL_HANDLE;
  std::uint32_t index = 0;
};

/// Queries that are used again. Any thread may call it at any time.
class Queries {
 public:
  explicit Queries(const Context& context) : context_(context) {}

  Query take();
  void give(const Query& query);
  /// The time between two queries whose commands are complete.
  double milliseconds_between(const Query& earlier, const Query& later) const;

 private:
  const Context& context_;
  std::mutex mutex_;
  std::vector<Query> spare_;
};

/// A query that has been submitted.
class Timestamp final : public hal::Timestamp {
 public:
  Timestamp(Queries& queries, Query query, Mark written)
      : queries_(queries), query_(query), written_(written) {}
  Timestamp(const Timestamp&) = delete;
  Timestamp& operator=(const Timestamp&) = delete;
  ~Timestamp() override { queries_.give(query_); }

  double milliseconds_since(const hal::Timestamp& earlier) const override;

 private:
  Queries& queries_;
  Query query_;
  Mark written_;
};

}  // namespace weft::vulkan
