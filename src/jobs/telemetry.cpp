#include "weft/telemetry.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "device/notice.hpp"

namespace weft {
namespace {

class Log final : public TelemetrySink {
 public:
  explicit Log(std::function<void(std::string_view)> write) : write_(std::move(write)) {}
  void finish(const JobSummary& summary) override { write_(summary.text()); }

 private:
  std::function<void(std::string_view)> write_;
};

class Callback final : public TelemetrySink {
 public:
  explicit Callback(std::function<void(const TelemetryEvent&)> call) : call_(std::move(call)) {}
  void record(const TelemetryEvent& event) override { call_(event); }

 private:
  std::function<void(const TelemetryEvent&)> call_;
};

std::string text_of(const DeviceReport& device) {
  std::string text =
      formatted("\n  {}: {} items in {} batches", device.device, device.items, device.batches);
  if (device.splits > 0) text += formatted(", after {} splits", device.splits);
  for (std::size_t number = 0; number < phase_count; ++number) {
    const auto& [milliseconds, bytes] = device.phases[number];
    if (milliseconds == 0) continue;
    text += formatted("\n    {:<8} {:>10.3f} ms {:>13} bytes", name_of(static_cast<Phase>(number)),
                      milliseconds, bytes);
  }
  return text;
}

}  // namespace

std::string_view name_of(Phase phase) {
  constexpr std::array<std::string_view, phase_count> names = {"encode",  "compile",  "upload",
                                                               "compute", "download", "decode"};
  return names.at(static_cast<std::size_t>(phase));
}

std::string_view name_of(ExecutionPath path) {
  constexpr std::array<std::string_view, 4> names = {"gpu_only", "gpu_with_fallback", "cpu_only",
                                                     "mixed"};
  return names.at(static_cast<std::size_t>(path));
}

std::string JobSummary::text() const {
  constexpr std::size_t most_causes = 8;
  std::string text =
      formatted("job '{}': {} items in {:.3f} ms, {}", label, items, milliseconds, name_of(path));
  for (const DeviceReport& device : devices) {
    if (device.batches > 0) text += text_of(device);
  }
  for (std::size_t i = 0; i < std::min(fallbacks.size(), most_causes); ++i) {
    const Fallback& one = fallbacks[i];
    text += formatted("\n  {} failed to {}", one.device, name_of(one.phase));
    if (one.span.count > 0)
      text += formatted(" items {} to {}", one.span.first, one.span.end() - 1);
    text += ": " + one.cause;
  }
  if (fallbacks.size() > most_causes) {
    text += formatted("\n  and {} more fallbacks", fallbacks.size() - most_causes);
  }
  return text;
}

std::shared_ptr<TelemetrySink> log_sink(std::function<void(std::string_view)> write) {
  if (!write) write = detail::notify;
  return std::make_shared<Log>(std::move(write));
}

std::shared_ptr<TelemetrySink> callback_sink(std::function<void(const TelemetryEvent&)> call) {
  if (!call) fail(ErrorCode::invalid_argument, "callback_sink: the function is empty");
  return std::make_shared<Callback>(std::move(call));
}

TelemetryChannel::TelemetryChannel(std::size_t capacity) : capacity_(capacity) {
  if (capacity == 0) fail(ErrorCode::invalid_argument, "a telemetry channel cannot hold 0 events");
}

void TelemetryChannel::record(const TelemetryEvent& event) {
  const std::lock_guard lock(mutex_);
  if (events_.size() == capacity_) {
    events_.pop_front();
    ++dropped_;
  }
  events_.push_back(event);
  arrived_.notify_one();
}

std::optional<TelemetryEvent> TelemetryChannel::receive(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!arrived_.wait_for(lock, patience, [&] { return !events_.empty(); })) return std::nullopt;
  TelemetryEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

std::uint64_t TelemetryChannel::dropped() const {
  const std::lock_guard lock(mutex_);
  return dropped_;
}

}  // namespace weft
