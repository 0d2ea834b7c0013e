#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weft/error.hpp"
#include "weft/job.hpp"

// What a job's run leaves behind: a report, and events as it goes.

namespace weft {

/// The steps of a batch, in order. A C++ fallback has only `compute`.
enum class Phase : std::uint8_t { encode, compile, upload, compute, download, decode };
inline constexpr std::size_t phase_count = 6;

/// Where a job's batches ran.
enum class ExecutionPath : std::uint8_t {
  gpu_only,
  gpu_with_fallback,  ///< The CPU ran some or all, and a GPU had failed or could not hold an item.
  cpu_only,
  mixed,  ///< The CPU and a GPU shared the work.
};

/// The enumerator's own spelling.
std::string_view name_of(Phase phase);
std::string_view name_of(ExecutionPath path);

/// The sum over batches. Batches overlap, so the times can add up to more than the job's.
struct PhaseTotal {
  double milliseconds = 0;
  std::uint64_t bytes = 0;
};

/// What one device did for a job.
struct DeviceReport {
  std::string device;                            ///< Such as "cuda:0".
  std::uint64_t batches = 0;                     ///< That it finished.
  std::uint64_t items = 0;                       ///< In those.
  std::uint64_t splits = 0;                      ///< Batches that were halved for lack of memory.
  std::uint64_t budget_bytes = 0;                ///< Of device memory; 0 for the CPU.
  std::uint64_t peak_bytes = 0;                  ///< The most of the budget that was held.
  std::array<PhaseTotal, phase_count> phases{};  ///< Zeros without `enable_telemetry`.

  const PhaseTotal& phase(Phase which) const { return phases[static_cast<std::size_t>(which)]; }
};

/// A batch that one device failed, and that went to another.
struct Fallback {
  BatchSpan span;      ///< Empty where a whole MPI rank failed.
  std::string device;  ///< The one that failed.
  Phase phase = Phase::encode;
  ErrorCode code = ErrorCode::internal;  ///< `invalid_argument` for a job's own exception.
  std::string cause;
};

/// How a job ran.
struct JobSummary {
  std::string label;
  ExecutionPath path = ExecutionPath::cpu_only;
  std::uint64_t items = 0;
  double milliseconds = 0;
  std::vector<DeviceReport> devices;  ///< All that could have taken part.
  std::vector<Fallback> fallbacks;

  /// A few lines for people.
  std::string text() const;
};

/// One phase of one batch.
struct TelemetryEvent {
  std::string job;
  std::string device;
  unsigned lane = 0;  ///< A device's batches that overlap are in different lanes.
  Phase phase = Phase::encode;
  BatchSpan span;
  std::chrono::steady_clock::time_point start;
  double milliseconds = 0;
  std::uint64_t bytes = 0;
  std::string failure;  ///< Empty unless the batch failed here.
};

/// Takes telemetry, on the thread that runs the job. Jobs that run at once call it at once.
class TelemetrySink {
 public:
  virtual ~TelemetrySink() = default;
  /// Called for each phase, once its batch has ended.
  virtual void record(const TelemetryEvent& /*event*/) {}
  /// Called when a job has ended well.
  virtual void finish(const JobSummary& /*summary*/) {}
};

/// Gives `write`, or else the notice handler (weft/notice.hpp), the text of each job's summary.
std::shared_ptr<TelemetrySink> log_sink(std::function<void(std::string_view)> write = {});

/// Calls `call` with each event.
std::shared_ptr<TelemetrySink> callback_sink(std::function<void(const TelemetryEvent&)> call);

/// Holds events for another thread. It never holds up a job: when it is full, it drops the oldest.
class TelemetryChannel final : public TelemetrySink {
 public:
  explicit TelemetryChannel(std::size_t capacity);

  void record(const TelemetryEvent& event) override;
  /// The oldest event, or nothing if none comes within `patience`.
  std::optional<TelemetryEvent> receive(std::chrono::milliseconds patience = {});
  /// How many events were dropped.
  std::uint64_t dropped() const;

 private:
  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<TelemetryEvent> events_;
  std::uint64_t dropped_ = 0;
};

/// Keeps every event, as a trace for Perfetto: a process for each device, a thread for each lane.
class Trace final : public TelemetrySink {
 public:
  void record(const TelemetryEvent& event) override;
  /// The events so far, in the JSON trace event format.
  std::string json() const;
  /// Writes `json` to a file, which appears whole or not at all.
  void save(const std::string& path) const;

 private:
  mutable std::mutex mutex_;
  std::deque<TelemetryEvent> events_;
};

}  // namespace weft
