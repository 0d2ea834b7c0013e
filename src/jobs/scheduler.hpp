#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jobs/pace.hpp"
#include "jobs/plan.hpp"
#include "weft/executor.hpp"

namespace weft::jobs {

/// A portion of a run, with its plan.
struct Part {
  explicit Part(const detail::Portion& portion)
      : job(portion.job), items(portion.span), plan(*job, items), shared(job->shared_bytes()) {}

  std::shared_ptr<const JobBase> job;
  BatchSpan items;
  Plan plan;
  std::uint64_t shared;
};

/// Items that wait for a device, or a batch that one has taken.
struct Task {
  std::shared_ptr<const Part> part;
  BatchSpan span;              ///< Among the job's items.
  std::uint64_t position = 0;  ///< Of the first, among the run's items.
  std::uint64_t offset = 0;    ///< The bytes of the run's items before it.
  std::uint64_t bytes = 0;
  std::uint64_t failed_on = 0;  ///< A bit for each device.
  std::string history{};        ///< What went wrong there.

  BatchSpan in_run() const { return {position, span.count}; }
};

/// The most bytes of items in a batch, for a device with this budget, or for the CPU with none.
std::uint64_t batch_room(const ExecutorConfig& config, std::optional<std::uint64_t> budget,
                         std::uint64_t shared_bytes);

/// Decides which device takes which items, and what follows a failure. It has no thread or lock of
/// its own. Every item is in exactly one place: waiting here, in a batch that was taken, or done.
class Scheduler {
 public:
  /// One device.
  struct Seat {
    std::string id;
    std::optional<std::uint64_t> budget;  ///< Nothing for the CPU.
    Pace pace;
    std::uint64_t most_bytes = ~std::uint64_t{0};  ///< Lowered when memory runs out.
    unsigned failures = 0;                         ///< In a row.
    bool lost = false;
  };

  /// What follows a failure.
  enum class Remedy : std::uint8_t { split, elsewhere };

  Scheduler(const ExecutorConfig& config, std::vector<Seat> seats, bool windowed)
      : config_(config), seats_(std::move(seats)), windowed_(windowed) {}

  /// Appends items to the run.
  void add(std::shared_ptr<const Part> part);
  /// Says that no more will be added.
  void close() { closed_ = true; }
  bool closed() const { return closed_; }
  std::uint64_t items() const { return items_; }
  /// Whether a stream's next part should be read now.
  bool wants_part() const;

  /// Whether `take` would give a batch.
  bool has_work(std::size_t seat) const { return next_for(seat) != waiting_.end(); }
  std::optional<Task> take(std::size_t seat);
  /// Ends a batch that went well.
  void succeed(std::size_t seat, const Task& task, const Outcome& outcome);
  /// Puts the items of a failed batch back, or throws the run's error if no device is left for
  /// them.
  Remedy recover(std::size_t seat, Task task, const Outcome& outcome);
  /// Notes that the sink has had the next `bytes` of items.
  void deliver(std::uint64_t bytes) { delivered_ += bytes; }

 private:
  using Waiting = std::map<std::uint64_t, Task>;

  int rank(std::size_t seat, const Task& task) const;
  bool is_best_for(std::size_t seat, const Task& task) const;
  bool leaves_to_faster(std::size_t seat, const Task& task) const;
  Waiting::const_iterator next_for(std::size_t seat) const;
  std::uint64_t room(const Seat& seat, const Task& task) const;
  BatchSpan next_span(std::size_t seat, const Task& task) const;
  Task cut_front(Task& task, std::uint64_t count);
  void put(Task task);
  [[noreturn]] void give_up(const Task& task, const Failure& failure) const;

  const ExecutorConfig& config_;
  std::vector<Seat> seats_;
  bool windowed_;
  bool closed_ = false;
  Waiting waiting_;  ///< By position.
  std::uint64_t items_ = 0, bytes_ = 0, waiting_bytes_ = 0, delivered_ = 0;
};

}  // namespace weft::jobs
