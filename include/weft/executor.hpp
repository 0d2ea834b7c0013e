#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <type_traits>
#include <utility>
#include <vector>

#include "weft/executor_config.hpp"
#include "weft/future.hpp"
#include "weft/job.hpp"
#include "weft/map_job.hpp"
#include "weft/telemetry.hpp"

namespace weft {

/// How far a job has come.
struct Progress {
  std::uint64_t done = 0;              ///< The items that have been delivered.
  std::optional<std::uint64_t> total;  ///< Nothing until a stream's source has ended.
};

/// How to watch and stop one run.
struct JobControl {
  /// Ends the run with a `cancelled` error, once the batches in flight are done.
  std::stop_token stop{};
  /// Called as items are delivered, on the thread that runs the job.
  std::function<void(const Progress&)> on_progress{};
};

/// A job's outputs in the order of its items, and how it ran.
template <class Output>
struct JobReport : JobSummary {
  std::vector<Output> outputs;
};
template <>
struct JobReport<void> : JobSummary {};

/// Takes each item's output once and in order, on the thread that runs the job.
template <class Output>
using JobSink = std::function<void(BatchSpan span, std::vector<Output> outputs)>;

/// Gives the next part of a stream as a job of its own, or null at the end. It is called on one
/// other thread, a little ahead of need. Each part is dropped once its outputs are delivered.
template <class Output>
using JobSource = std::function<std::shared_ptr<const Job<Output>>()>;

class Executor;

namespace detail {

struct ExecutorState;

/// Some items of a job.
struct Portion {
  std::shared_ptr<const JobBase> job;
  BatchSpan span;
};

/// A run, without its types.
struct Flow {
  const JobBase* job = nullptr;  ///< Or else `source`.
  std::function<std::optional<Portion>()> source{};
  /// Takes a span of all the run's items, and `Decoded::outputs`.
  std::function<void(BatchSpan, void*)> deliver{};
  bool windowed = false;  ///< Whether `window_bytes` holds.
};

JobSummary run_flow(const Executor& executor, const Flow& flow, const JobControl& control);

/// A job that runs on a thread of its own.
class Submitted : public Pending {
 public:
  virtual void cancel() = 0;
  virtual Progress progress() = 0;
};

}  // namespace detail

/// The result of `Executor::submit`.
template <class T>
class JobFuture : public Future<T> {
 public:
  JobFuture(const std::shared_ptr<detail::Submitted>& job, std::function<T()> take)
      : Future<T>(job, std::move(take)), job_(job) {}

  /// Asks the job to stop. Unless it has finished, `wait` and `get` then throw `cancelled`.
  void cancel() const { job_->cancel(); }
  /// How far it has come.
  Progress progress() const { return job_->progress(); }

 private:
  std::shared_ptr<detail::Submitted> job_;
};

/// Runs jobs in batches, on every device at once and within their memory, and sends a batch that
/// fails elsewhere. Any thread may use it; jobs that run at once share its budgets.
class Executor {
 public:
  /// With the settings of `load_config`.
  Executor();
  /// With these settings alone; a bad one is an error.
  explicit Executor(ExecutorConfig config);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  /// Waits for the jobs that were submitted.
  ~Executor();

  const ExecutorConfig& config() const;

  /// The largest batches that the first device could take now. A run starts with smaller ones, and
  /// sizes the rest by the rates that it measures.
  std::vector<BatchSpan> plan(const JobBase& job) const;

  /// Runs `job`, and gives its outputs.
  template <class Output>
  JobReport<Output> execute(const Job<Output>& job, const JobControl& control = {}) const {
    JobReport<Output> report;
    detail::Flow flow{.job = &job};
    if constexpr (!std::is_void_v<Output>) {
      report.outputs.reserve(job.size());
      flow.deliver = erased<Output>([&](BatchSpan /*span*/, std::vector<Output> outputs) {
        for (auto&& output : outputs) report.outputs.push_back(std::move(output));
      });
    }
    static_cast<JobSummary&>(report) = detail::run_flow(*this, flow, control);
    return report;
  }

  /// Runs `job`, and passes its outputs to `sink`, so that they need not fit in memory.
  template <class Output>
  JobSummary stream(const Job<Output>& job, std::type_identity_t<JobSink<Output>> sink,
                    const JobControl& control = {}) const {
    return detail::run_flow(
        *this, {.job = &job, .deliver = erased<Output>(std::move(sink)), .windowed = true},
        control);
  }

  /// The same for the parts of `source`, so that the inputs need not fit either. Items are numbered
  /// through the whole stream.
  template <class Output>
  JobSummary stream(std::type_identity_t<JobSource<Output>> source,
                    std::type_identity_t<JobSink<Output>> sink,
                    const JobControl& control = {}) const {
    const auto next = [&]() -> std::optional<detail::Portion> {
      const std::shared_ptr<const JobBase> part = source();
      if (!part) return std::nullopt;
      return detail::Portion{part, {0, part->size()}};
    };
    return detail::run_flow(
        *this, {.source = next, .deliver = erased<Output>(std::move(sink)), .windowed = true},
        control);
  }

  /// Maps `kernel` over a vector, span or array: `executor.map<float>({source}, values).outputs`.
  template <class Out, class Range>
  JobReport<Out> map(MapKernel kernel, const Range& input, const JobControl& control = {}) const {
    JobReport<Out> report;
    report.outputs.resize(std::size(input));
    static_cast<JobSummary&>(report) = map_into(std::move(kernel), input, report.outputs, control);
    return report;
  }

  /// The same, into `output`, which has as many elements and may be `input` itself.
  template <class InRange, class OutRange>
  JobSummary map_into(MapKernel kernel, const InRange& input, OutRange&& output,
                      const JobControl& control = {}) const {
    using In = std::remove_cvref_t<decltype(*std::data(input))>;
    using Out = std::remove_reference_t<decltype(*std::data(output))>;
    return execute(MapIntoJob<In, Out>(std::move(kernel), {std::data(input), std::size(input)},
                                       {std::data(output), std::size(output)}),
                   control);
  }

  /// Maps `kernel` over a stream. `read` fills the start of a span and says how much; 0 ends it.
  template <class In, class Out>
  JobSummary map_stream(const MapKernel& kernel,
                        std::type_identity_t<std::function<std::size_t(std::span<In>)>> read,
                        std::type_identity_t<JobSink<Out>> sink,
                        const JobControl& control = {}) const {
    struct Part {
      std::vector<In> values;
      std::optional<MapJob<In, Out>> job;
    };
    std::uint64_t first = 0;
    const auto source = [&]() -> std::shared_ptr<const Job<Out>> {
      const auto part = std::make_shared<Part>();
      part->values.resize(config().window_bytes / 8 / (sizeof(In) + sizeof(Out)) + 1);
      const std::size_t count = read(part->values);
      if (count == 0) return nullptr;
      if (count > part->values.size()) {
        throw Error(ErrorCode::invalid_argument, "map_stream: more was read than the span holds");
      }
      part->values.resize(count);
      part->values.shrink_to_fit();
      part->job.emplace(kernel, part->values, std::exchange(first, first + count));
      return {part, &*part->job};
    };
    return stream<Out>(source, std::move(sink), control);
  }

  /// Starts `execute` on another thread. `get` shares the report, so that no output is copied.
  template <class AnyJob, class Report = JobReport<typename AnyJob::output_type>>
  JobFuture<std::shared_ptr<Report>> submit(std::shared_ptr<AnyJob> job,
                                            JobControl control = {}) const {
    auto report = std::make_shared<Report>();
    auto work = [this, job = std::move(job), report](const JobControl& own) {
      if (!job) throw Error(ErrorCode::invalid_argument, "submit: the job is null");
      *report = execute(*job, own);
    };
    return {start(std::move(work), std::move(control)), [report] { return report; }};
  }

  /// Starts any call of this executor on another thread: `work` must pass on the control that it is
  /// given, as in `[&](const JobControl& c) { return executor.stream(job, sink, c); }`.
  JobFuture<JobSummary> submit(std::function<JobSummary(const JobControl&)> work,
                               JobControl control = {}) const;

 private:
  friend JobSummary detail::run_flow(const Executor&, const detail::Flow&, const JobControl&);

  template <class Output>
  static std::function<void(BatchSpan, void*)> erased(JobSink<Output> sink) {
    return [sink = std::move(sink)](BatchSpan span, void* outputs) {
      sink(span, std::move(*static_cast<std::vector<Output>*>(outputs)));
    };
  }
  std::shared_ptr<detail::Submitted> start(std::function<void(const JobControl&)> work,
                                           JobControl control) const;

  std::unique_ptr<detail::ExecutorState> state_;
};

}  // namespace weft
