#include "weft/executor.hpp"

#include <algorithm>
#include <future>
#include <list>
#include <mutex>

#include "jobs/config.hpp"
#include "jobs/devices.hpp"
#include "jobs/run.hpp"

namespace weft {

struct detail::ExecutorState {
  explicit ExecutorState(ExecutorConfig settings) : config(std::move(settings)) {}

  /// Makes a station for each of `devices`.
  std::vector<jobs::Station> stations(const std::vector<Device>& devices) {
    std::vector<jobs::Station> all(devices.size());
    const std::lock_guard lock(mutex);
    for (std::size_t i = 0; i < devices.size(); ++i) {
      all[i].device = devices[i];
      if (devices[i].info().backend == Backend::cpu) continue;
      const auto known = std::ranges::find(budgets, devices[i], &jobs::Budget::device);
      all[i].share.emplace(known != budgets.end() ? *known : budgets.emplace_back(devices[i]),
                           config);
    }
    return all;
  }

  const ExecutorConfig config;
  std::mutex mutex;
  std::list<jobs::Budget> budgets;
  std::list<std::future<void>> submitted;
};

namespace {

class Background final : public detail::Submitted {
 public:
  bool ready() override { return has_ended(result_); }
  void wait() override { std::shared_future(result_).get(); }
  void cancel() override { stop_.request_stop(); }
  Progress progress() override {
    const std::lock_guard lock(mutex_);
    return progress_;
  }

  void run(const std::function<void(const JobControl&)>& work, const JobControl& control) {
    const std::stop_callback forward(control.stop, [this] { cancel(); });
    const auto note = [&](const Progress& progress) {
      {
        const std::lock_guard lock(mutex_);
        progress_ = progress;
      }
      if (control.on_progress) control.on_progress(progress);
    };
    try {
      work({stop_.get_token(), note});
      promise_.set_value();
    } catch (...) {
      promise_.set_exception(std::current_exception());
    }
  }

  template <class AnyFuture>
  static bool has_ended(const AnyFuture& future) {
    return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

 private:
  std::promise<void> promise_;
  const std::shared_future<void> result_ = promise_.get_future();
  std::stop_source stop_;
  std::mutex mutex_;
  Progress progress_;
};

std::shared_ptr<const jobs::Part> whole_of(const JobBase& job) {
  const std::shared_ptr<const JobBase> unowned(std::shared_ptr<void>(), &job);
  return std::make_shared<const jobs::Part>(detail::Portion{unowned, {0, job.size()}});
}

}  // namespace

Executor::Executor() : Executor(load_config()) {}

Executor::Executor(ExecutorConfig config) {
  jobs::require_valid(config);
  state_ = std::make_unique<detail::ExecutorState>(std::move(config));
}

Executor::~Executor() {
  // Before the state goes, since they use it.
  std::unique_lock lock(state_->mutex);
  while (!state_->submitted.empty()) {
    std::list<std::future<void>> running = std::exchange(state_->submitted, {});
    lock.unlock();
    running.clear();
    lock.lock();
  }
}

const ExecutorConfig& Executor::config() const { return state_->config; }

std::vector<BatchSpan> Executor::plan(const JobBase& job) const {
  const auto part = whole_of(job);
  const std::vector<jobs::Station> stations =
      state_->stations({jobs::devices_for(config(), true).front()});
  const auto& share = stations[0].share;
  const std::uint64_t room = jobs::batch_room(
      config(), share ? std::optional(share->capacity) : std::nullopt, part->shared);
  std::vector<BatchSpan> batches;
  for (BatchSpan rest = part->items; rest.count > 0;) {
    batches.push_back(part->plan.cut(rest, room, config().max_batch_items.value_or(rest.count)));
    rest = {batches.back().end(), rest.count - batches.back().count};
  }
  return batches;
}

JobSummary detail::run_flow(const Executor& executor, const Flow& flow, const JobControl& control) {
  const jobs::Clock::time_point start = jobs::Clock::now();
  const ExecutorConfig& config = executor.config();
  const auto whole = flow.job != nullptr ? whole_of(*flow.job) : nullptr;
  const bool too_small = whole && config.execution_mode == ExecutionMode::automatic &&
                         whole->plan.bytes_before(whole->items.end()) < config.min_batch_bytes;
  std::vector<jobs::Station> stations =
      executor.state_->stations(jobs::devices_for(config, !too_small));
  JobSummary summary = jobs::run(config, stations, flow, whole, control);
  for (std::size_t i = 0; i < stations.size(); ++i) {
    if (stations[i].share) summary.devices[i].peak_bytes = stations[i].share->budget.peak_bytes();
  }
  summary.milliseconds = 1e3 * jobs::seconds_of(jobs::Clock::now() - start);
  if (config.enable_telemetry && config.telemetry_sink) config.telemetry_sink->finish(summary);
  return summary;
}

std::shared_ptr<detail::Submitted> Executor::start(std::function<void(const JobControl&)> work,
                                                   JobControl control) const {
  const auto job = std::make_shared<Background>();
  // The work is dropped when it ends, and not only when the executor next clears its list.
  auto run = [job, work = std::move(work), control = std::move(control)]() mutable {
    job->run(std::exchange(work, {}), std::exchange(control, {}));
  };
  const std::lock_guard lock(state_->mutex);
  std::erase_if(state_->submitted, Background::has_ended<std::future<void>>);
  state_->submitted.push_back(std::async(std::launch::async, std::move(run)));
  return job;
}

JobFuture<JobSummary> Executor::submit(std::function<JobSummary(const JobControl&)> work,
                                       JobControl control) const {
  const auto summary = std::make_shared<JobSummary>();
  auto run = [summary, work = std::move(work)](const JobControl& own) { *summary = work(own); };
  return {start(std::move(run), std::move(control)), [summary] { return *summary; }};
}

}  // namespace weft
