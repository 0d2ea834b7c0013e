#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "jobs/scheduler.hpp"

namespace weft::jobs {

/// Turns the outcomes of a run's batches into its summary and its events. It has no lock.
class Ledger {
 public:
  Ledger(const ExecutorConfig& config, const std::vector<Scheduler::Seat>& seats);

  void name(const std::string& label) {
    if (summary_.label.empty()) summary_.label = label;
  }
  /// Notes a batch that has ended, well or not.
  void note(std::size_t seat, unsigned lane, const Task& task, const Outcome& outcome);
  /// Notes what followed a failure.
  void note(std::size_t seat, const Task& task, const Failure& failure, Scheduler::Remedy remedy);

  /// Whether enough events wait to be worth waking a thread for. Fewer go with the next delivery.
  bool has_events() const { return events_.size() >= 256; }
  /// The events since the last call.
  std::vector<TelemetryEvent> take_events() { return std::exchange(events_, {}); }
  /// The summary, but for its time and the devices' peaks.
  JobSummary summary() const;

 private:
  const ExecutorConfig& config_;
  JobSummary summary_;
  std::vector<bool> is_gpu_;
  bool gpu_failed_ = false;
  std::vector<TelemetryEvent> events_;
};

}  // namespace weft::jobs
