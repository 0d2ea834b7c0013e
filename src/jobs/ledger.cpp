#include "jobs/ledger.hpp"

namespace weft::jobs {

Ledger::Ledger(const ExecutorConfig& config, const std::vector<Scheduler::Seat>& seats)
    : config_(config) {
  for (const Scheduler::Seat& seat : seats) {
    summary_.devices.push_back({.device = seat.id, .budget_bytes = seat.budget.value_or(0)});
    is_gpu_.push_back(seat.budget.has_value());
  }
}

void Ledger::note(std::size_t seat, unsigned lane, const Task& task, const Outcome& outcome) {
  DeviceReport& report = summary_.devices[seat];
  if (!outcome.failure) {
    ++report.batches;
    report.items += task.span.count;
    summary_.items += task.span.count;
  }
  if (!config_.enable_telemetry) return;
  for (std::size_t number = 0; number < phase_count; ++number) {
    const Outcome::Step& step = outcome.steps[number];
    if (step.start == Clock::time_point()) continue;
    report.phases[number].milliseconds += 1e3 * step.seconds;
    report.phases[number].bytes += step.bytes;
    if (!config_.telemetry_sink) continue;
    const auto phase = static_cast<Phase>(number);
    const bool failed = outcome.failure && outcome.failure->phase == phase;
    events_.push_back({.job = summary_.label,
                       .device = report.device,
                       .lane = lane,
                       .phase = phase,
                       .span = task.in_run(),
                       .start = step.start,
                       .milliseconds = 1e3 * step.seconds,
                       .bytes = step.bytes,
                       .failure = failed ? outcome.failure->cause : ""});
  }
}

void Ledger::note(std::size_t seat, const Task& task, const Failure& failure,
                  Scheduler::Remedy remedy) {
  DeviceReport& report = summary_.devices[seat];
  if (remedy == Scheduler::Remedy::split) {
    ++report.splits;
    return;
  }
  gpu_failed_ = gpu_failed_ || is_gpu_[seat];
  summary_.fallbacks.push_back(
      {task.in_run(), report.device, failure.phase, failure.code, failure.cause});
}

JobSummary Ledger::summary() const {
  bool on_gpu = config_.execution_mode == ExecutionMode::gpu_only, on_cpu = false;
  for (std::size_t seat = 0; seat < is_gpu_.size(); ++seat) {
    (is_gpu_[seat] ? on_gpu : on_cpu) |= summary_.devices[seat].batches > 0;
  }
  JobSummary summary = summary_;
  summary.path = on_cpu && gpu_failed_ ? ExecutionPath::gpu_with_fallback
                 : on_cpu && on_gpu    ? ExecutionPath::mixed
                 : on_gpu              ? ExecutionPath::gpu_only
                                       : ExecutionPath::cpu_only;
  return summary;
}

}  // namespace weft::jobs
