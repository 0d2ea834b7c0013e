#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <exception>
#include <optional>
#include <string>

#include "device/streaming.hpp"
#include "jobs/batch.hpp"
#include "jobs/budget.hpp"

namespace weft::jobs {

using Clock = std::chrono::steady_clock;

inline double seconds_of(Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

/// One device's part in one run, which its lanes share.
struct Station {
  Device device;
  std::optional<Budget::Share> share;  ///< Nothing on the CPU.
  std::atomic<Clock::time_point> last_computed{};
};

/// Why a batch failed.
struct Failure {
  std::exception_ptr error;
  Phase phase = Phase::encode;
  ErrorCode code = ErrorCode::internal;
  std::string cause;
};

/// What became of one batch on one device.
struct Outcome {
  struct Step {
    Clock::time_point start{};  ///< Left at this if the batch had no such phase.
    double seconds = 0;
    std::uint64_t bytes = 0;
  };

  std::array<Step, phase_count> steps;
  double device_seconds = 0;  ///< Of `compute`, without the wait for other batches' kernels.
  bool own_code = false;      ///< Whether the job's C++ fallback ran.
  detail::Decoded decoded;
  std::optional<Failure> failure;

  const Step& step(Phase phase) const { return steps[static_cast<std::size_t>(phase)]; }
};

/// Takes one batch at a time through every phase. A device has several lanes, each on a thread of
/// its own, and that is how the phases overlap.
class Lane {
 public:
  Lane(Station& station, const ExecutorConfig& config)
      : station_(station), config_(config), staging_(station.device) {}

  /// `bytes` are those that the job states for `span`. A failure is in the outcome.
  Outcome run(const JobBase& job, BatchSpan span, std::uint64_t bytes);

 private:
  template <class Work>
  void step(Phase phase, const Work& work);
  void require_room(const JobBase& job, BatchSpan span, std::uint64_t bytes) const;
  bool run_own_code(const JobBase& job, BatchSpan span, std::uint64_t bytes);
  void run_kernel(const JobBase& job, BatchSpan span);
  void bind_in_place(detail::BatchState& batch) const;
  std::uint64_t upload(detail::BatchState& batch);
  std::uint64_t compute(const detail::BatchState& batch, const Kernel& kernel);
  std::uint64_t download(detail::BatchState& batch);
  std::uint64_t decode(const JobBase& job, const detail::BatchState& batch);
  void leave_device();

  Station& station_;
  const ExecutorConfig& config_;
  Staging staging_;
  std::optional<detail::Conveyor> conveyor_;
  RawBuffer lease_;  ///< From the budget.
  Phase phase_ = Phase::encode;
  Outcome outcome_;
};

}  // namespace weft::jobs
