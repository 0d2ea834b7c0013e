#include "base/threads.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <exception>
#include <mutex>
#include <thread>

#include "base/process.hpp"
#include "base/system.hpp"
#include "base/thread_limit.hpp"

namespace weft {
namespace {

using Work = std::function<void(std::uint64_t, std::uint64_t)>;

// Waking a thread takes about this long, so it is worth as long a wait for the next job.
constexpr std::chrono::microseconds patience{40};
// Enough that a thread which starts late, or is interrupted, holds the rest up only briefly.
constexpr std::uint64_t ranges_per_thread = 16;

thread_local unsigned own_limit = 0;

// Whether `ready` came true before the thread should go to sleep.
template <class Ready>
bool spin_until(const Ready& ready) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!ready()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  }
  return true;
}

struct Job {
  const Work& work;
  std::uint64_t count;
  std::uint64_t range;
  unsigned helpers;
  std::atomic<std::uint64_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr error;

  void take_part() noexcept {
    try {
      for (std::uint64_t first = 0; !failed && (first = next.fetch_add(range)) < count;) {
        work(first, std::min(count, first + range));
      }
    } catch (...) {
      if (!failed.exchange(true)) error = std::current_exception();
    }
  }
};

// Never destroyed, and its threads never end, so that it works for the destructors of globals. The
// caller waits only for the helpers that have joined its job.
class Pool {
 public:
  // The child of a fork has none of its parent's threads, and so gets a pool of its own.
  static Pool& instance() {
    static std::atomic<Pool*> current = nullptr;
    Pool* pool = current;
    if (pool != nullptr && pool->generation_ == fork_generation()) return *pool;
    auto* made = new Pool(pool);
    if (current.compare_exchange_strong(pool, made)) return *made;
    delete made;
    return *pool;
  }

  // While another job has the pool, this one runs on the calling thread alone.
  void run(Job& job) {
    if (busy_.exchange(true)) return job.take_part();
    start_helpers(job.helpers);
    job_ = &job;
    ++epoch_;
    if (sleepers_ != 0) notify(posted_);
    job.take_part();
    job_ = nullptr;
    wait(left_, waiters_, [&] { return inside_ == 0; });
    busy_ = false;
  }

 private:
  explicit Pool(Pool* parents) : parents_(parents) {}

  template <class Ready>
  void wait(std::condition_variable& signal, std::atomic<unsigned>& asleep, const Ready& ready) {
    if (spin_until(ready)) return;
    std::unique_lock lock(mutex_);
    ++asleep;
    signal.wait(lock, ready);
    --asleep;
  }

  void notify(std::condition_variable& signal) {
    mutex_.lock();
    mutex_.unlock();
    signal.notify_all();
  }

  // Helpers take no signals, which are for the program's own threads.
  void start_helpers(unsigned count) noexcept {
    if (helpers_ >= count) return;
    system::without_signals([&] {
      try {
        for (; helpers_ < count; ++helpers_) std::thread(&Pool::help, this, helpers_).detach();
      } catch (const std::exception&) {
        helpers_ = count;  // The system has no more threads to give, so fewer do the work.
      }
    });
  }

  [[noreturn]] void help(unsigned number) {
    for (std::uint64_t seen = 0;;) {
      wait(posted_, sleepers_, [&] { return epoch_ != seen; });
      seen = epoch_;
      ++inside_;
      if (Job* job = job_; job != nullptr && number < job->helpers) job->take_part();
      if (--inside_ == 0 && waiters_ != 0) notify(left_);
    }
  }

  [[maybe_unused]] Pool* parents_;  // Kept so that leak checkers can see that it is meant to stay.
  const std::uint32_t generation_ = fork_generation();
  std::atomic<bool> busy_ = false;
  unsigned helpers_ = 0;
  std::atomic<Job*> job_ = nullptr;
  std::atomic<std::uint64_t> epoch_ = 0;  // Counts the jobs.
  std::atomic<unsigned> inside_ = 0;      // The helpers that may be looking at the job.
  std::mutex mutex_;
  std::condition_variable posted_, left_;
  std::atomic<unsigned> sleepers_ = 0, waiters_ = 0;
};

}  // namespace

void limit_own_threads(unsigned count) { own_limit = count; }

void parallel_for(std::uint64_t count, std::uint64_t grain, const Work& work) {
  if (count == 0) return;
  const std::uint64_t grains = (count - 1) / grain + 1;
  const std::uint64_t threads =
      std::min<std::uint64_t>(own_limit != 0 ? own_limit : thread_count(), grains);
  if (threads == 1) return work(0, count);
  Job job{.work = work,
          .count = count,
          .range = std::max<std::uint64_t>(grains / (threads * ranges_per_thread), 1) * grain,
          .helpers = static_cast<unsigned>(threads - 1)};
  Pool::instance().run(job);
  if (job.error) std::rethrow_exception(job.error);
}

void move_bytes(std::byte* destination, const std::byte* source, std::uint64_t size) {
  constexpr std::uint64_t grain = 2 << 20;
  const std::less before;
  if (size <= grain || (before(destination, source + size) && before(source, destination + size))) {
    std::memmove(destination, source, size);
    return;
  }
  parallel_for(size, grain, [&](std::uint64_t first, std::uint64_t end) {
    std::memcpy(destination + first, source + first, end - first);
  });
}

}  // namespace weft
