#include "cli/job_watch.hpp"

#include <cstdio>
#include <utility>

#include "base/console.hpp"
#include "base/format.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"

namespace weft::cli {

JobWatch::JobWatch(const ExecutorConfig& config, bool explain,
                   std::optional<std::string> trace_path)
    : trace_path_(std::move(trace_path)) {
  if (config.enable_telemetry) log_ = config.telemetry_sink;
  if (explain) log_ = log_sink(tell);
  if (trace_path_) require_writable(*trace_path_);
}

void JobWatch::record(const TelemetryEvent& event) {
  if (trace_path_) trace_.record(event);
}

void JobWatch::finish(const JobSummary& summary) {
  clear_bar();
  ++passes_;
  if (log_) {
    log_->finish(summary);
  } else if (!summary.fallbacks.empty()) {
    const Fallback& first = summary.fallbacks[0];
    tell(formatted("weft: the CPU took over work from {}: {}", first.device, first.cause));
  }
}

void JobWatch::show(const Progress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (progress.total.value_or(0) == 0 ||
      (drawn_ && now - *drawn_ < std::chrono::milliseconds(100)) || !errors_go_to_terminal()) {
    return;
  }
  constexpr std::size_t width = 40;
  const std::string bar(width * progress.done / *progress.total, '#');
  const std::string line = formatted("\rpass {} [{:<{}}] {:>3}%", passes_ + 1, bar, width,
                                     100 * progress.done / *progress.total);
  std::fputs(line.c_str(), stderr);
  drawn_ = now;
}

void JobWatch::save_trace() const {
  if (trace_path_) trace_.save(*trace_path_);
}

void JobWatch::clear_bar() {
  if (std::exchange(drawn_, std::nullopt)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace weft::cli
