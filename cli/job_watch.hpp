#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "weft/executor.hpp"

namespace weft::cli {

/// What the command shows of streamed work: a bar on a terminal, each pass's summary, and a trace.
class JobWatch final : public TelemetrySink {
 public:
  JobWatch(const ExecutorConfig& config, bool explain, std::optional<std::string> trace_path);
  JobWatch(const JobWatch&) = delete;
  JobWatch& operator=(const JobWatch&) = delete;
  ~JobWatch() override { clear_bar(); }

  void record(const TelemetryEvent& event) override;
  void finish(const JobSummary& summary) override;
  void show(const Progress& progress);

  /// Whether anything has been streamed.
  bool has_run() const { return passes_ > 0; }
  /// Writes the trace, if one was asked for.
  void save_trace() const;

 private:
  void clear_bar();

  std::shared_ptr<TelemetrySink> log_;
  std::optional<std::string> trace_path_;
  Trace trace_;
  unsigned passes_ = 0;
  std::optional<std::chrono::steady_clock::time_point> drawn_;  ///< While the bar shows.
};

}  // namespace weft::cli
