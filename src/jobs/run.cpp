#include "jobs/run.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "base/format.hpp"
#include "base/thread_limit.hpp"
#include "device/notice.hpp"
#include "jobs/ledger.hpp"
#include "weft/threads.hpp"

namespace weft::jobs {
namespace {

/// The CPU has no watchdog, but short batches let it end together with the others.
constexpr double cpu_batch_seconds = 0.02;

unsigned cpu_threads(const ExecutorConfig& config) {
  return config.parallel_fallback ? config.cpu_threads.value_or(thread_count()) : 1;
}

std::vector<Scheduler::Seat> seats_of(const ExecutorConfig& config, std::span<Station> stations) {
  // Enough to stage at the memory's rate. More would only push pinned memory out of the cache.
  const unsigned gpu_lanes = std::clamp(thread_count(), 4U, 16U);
  const unsigned threads = cpu_threads(config);
  const double target = 1e-3 * config.max_dispatch_milliseconds;
  std::vector<Scheduler::Seat> seats;
  for (const Station& station : stations) {
    const std::string& id = station.device.info().id;
    if (station.share) {
      seats.push_back({id, station.share->capacity, Pace(target, gpu_lanes, 0)});
    } else {
      // The CPU device spreads one kernel over the threads; a second lane encodes meanwhile.
      seats.push_back({id, std::nullopt, Pace(cpu_batch_seconds, std::min(threads, 2U), threads)});
    }
  }
  return seats;
}

class Run {
 public:
  Run(const ExecutorConfig& config, std::span<Station> stations, const detail::Flow& flow,
      const JobControl& control, const std::vector<Scheduler::Seat>& seats)
      : config_(config),
        stations_(stations),
        flow_(flow),
        control_(control),
        scheduler_(config, seats, flow.windowed),
        ledger_(config, seats),
        crews_(stations.size()) {}

  JobSummary go(std::shared_ptr<const Part> whole) {
    guarded([&] {
      begin(std::move(whole));
      deliver_all();
    });
    {
      const std::lock_guard lock(mutex_);
      ended_ = true;
      announce();
    }
    for (std::thread& thread : threads_) thread.join();
    emit(ledger_.take_events());
    const std::lock_guard lock(mutex_);
    if (error_) std::rethrow_exception(error_);
    JobSummary summary = ledger_.summary();
    if (!complete()) {
      fail(ErrorCode::cancelled, "job '{}' was cancelled after {} items", summary.label,
           delivered_);
    }
    return summary;
  }

 private:
  /// The threads of one device.
  struct Crew {
    unsigned lanes = 0, idle = 0;
    std::condition_variable wake;
  };
  /// A batch that waits for its turn to be delivered.
  struct Done {
    BatchSpan span;
    std::uint64_t bytes = 0;
    std::shared_ptr<void> outputs;
    std::shared_ptr<const Part> part;  ///< Outputs may refer to the job that made them.
  };

  /// Makes an exception from `work` the end of the run.
  template <class Work>
  void guarded(const Work& work) {
    try {
      work();
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!error_) error_ = std::current_exception();
      ended_ = true;
      announce();
    }
  }

  /// A request to stop takes no lock: the scheduler calls a job's `item_bytes` while it has
  /// `mutex_`, and that may be waiting for whoever asks.
  bool ended() const { return ended_ || control_.stop.stop_requested(); }
  bool complete() const { return scheduler_.closed() && delivered_ == scheduler_.items(); }
  bool has_next() const { return !done_.empty() && done_.begin()->first == delivered_; }

  /// Wakes or starts the threads that have something to do now. Needs the lock.
  void announce() {
    if (ended() || complete() || has_next() || ledger_.has_events()) deliverer_.notify_one();
    if (ended() || scheduler_.wants_part()) reader_.notify_one();
    for (std::size_t seat = 0; seat < crews_.size(); ++seat) {
      Crew& crew = crews_[seat];
      if (ended()) {
        crew.wake.notify_all();
      } else if (!scheduler_.has_work(seat)) {
        continue;
      } else if (crew.idle > 0) {
        crew.wake.notify_one();
      } else {
        threads_.emplace_back(
            [this, seat, lane = crew.lanes] { guarded([&] { work(seat, lane); }); });
        ++crew.lanes;
        ++crew.idle;
      }
    }
  }

  void begin(std::shared_ptr<const Part> whole) {
    const std::lock_guard lock(mutex_);
    if (whole) {
      ledger_.name(whole->job->label());
      scheduler_.add(std::move(whole));
      scheduler_.close();
    } else if (!ended()) {
      threads_.emplace_back([this] { guarded([&] { read(); }); });
    }
    announce();
  }

  void read() {
    for (bool more = true; more;) {
      std::unique_lock lock(mutex_);
      reader_.wait(lock, [&] { return ended() || scheduler_.wants_part(); });
      if (ended()) return;
      lock.unlock();
      const std::optional<detail::Portion> portion = flow_.source();
      more = portion.has_value();
      const auto part = more ? std::make_shared<const Part>(*portion) : nullptr;
      const std::string label = more ? part->job->label() : "";
      lock.lock();
      ledger_.name(label);
      more ? scheduler_.add(part) : scheduler_.close();
      announce();
    }
  }

  void work(std::size_t seat, unsigned number) {
    Station& station = stations_[seat];
    if (!station.share) limit_own_threads(cpu_threads(config_));
    Lane lane(station, config_);
    Crew& crew = crews_[seat];
    std::unique_lock lock(mutex_);
    while (!ended()) {
      const std::optional<Task> task = scheduler_.take(seat);
      if (!task) {
        announce();
        crew.wake.wait(lock);
        continue;
      }
      --crew.idle;
      announce();
      lock.unlock();
      Outcome outcome = lane.run(*task->part->job, task->span, task->bytes);
      lock.lock();
      ++crew.idle;
      ledger_.note(seat, number, *task, outcome);
      if (outcome.failure) {
        ledger_.note(seat, *task, *outcome.failure, scheduler_.recover(seat, *task, outcome));
      } else {
        scheduler_.succeed(seat, *task, outcome);
        done_.emplace(task->position, Done{task->in_run(), task->bytes,
                                           std::move(outcome.decoded.outputs), task->part});
      }
    }
  }

  void emit(const std::vector<TelemetryEvent>& events) const {
    for (const TelemetryEvent& event : events) config_.telemetry_sink->record(event);
  }

  void deliver_all() {
    std::unique_lock lock(mutex_);
    Progress told;
    for (bool last = false; !last;) {
      deliverer_.wait(lock, control_.stop,
                      [&] { return ended_ || complete() || has_next() || ledger_.has_events(); });
      if (ended()) return;
      const std::vector<TelemetryEvent> events = ledger_.take_events();
      Done next = has_next() ? std::move(done_.extract(done_.begin()).mapped()) : Done();
      Progress progress{delivered_ + next.span.count, {}};
      if (scheduler_.closed()) progress.total = scheduler_.items();
      last = progress.done == progress.total;
      lock.unlock();
      emit(events);
      if (next.outputs && flow_.deliver) flow_.deliver(next.span, next.outputs.get());
      next.outputs.reset();
      next.part.reset();
      if (control_.on_progress && (last || progress.done != told.done)) {
        control_.on_progress(progress);
      }
      told = progress;
      lock.lock();
      delivered_ = progress.done;
      scheduler_.deliver(next.bytes);
      announce();
    }
  }

  const ExecutorConfig& config_;
  std::span<Station> stations_;
  const detail::Flow& flow_;
  const JobControl& control_;

  std::mutex mutex_;  ///< For all that follows.
  Scheduler scheduler_;
  Ledger ledger_;
  std::vector<Crew> crews_;
  std::vector<std::thread> threads_;       ///< None is added once the run has ended.
  std::condition_variable_any deliverer_;  ///< A request to stop wakes it too.
  std::condition_variable reader_;
  std::map<std::uint64_t, Done> done_;  ///< By position.
  std::uint64_t delivered_ = 0;
  bool ended_ = false;
  std::exception_ptr error_;
};

}  // namespace

JobSummary run(const ExecutorConfig& config, std::span<Station> stations, const detail::Flow& flow,
               std::shared_ptr<const Part> whole, const JobControl& control) {
  JobSummary summary =
      Run(config, stations, flow, control, seats_of(config, stations)).go(std::move(whole));
  // Unlike other failures, this one will come again with every run.
  const auto refusal =
      std::ranges::find(summary.fallbacks, ErrorCode::unsupported, &Fallback::code);
  if (refusal != summary.fallbacks.end()) {
    detail::notify(
        formatted("job '{}' ran without {}: {}", summary.label, refusal->device, refusal->cause));
  }
  return summary;
}

}  // namespace weft::jobs
