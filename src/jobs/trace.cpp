#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "base/format.hpp"
#include "weft/telemetry.hpp"

namespace weft {
namespace {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

void Trace::record(const TelemetryEvent& event) {
  const std::lock_guard lock(mutex_);
  events_.push_back(event);
}

std::string Trace::json() const {
  const std::lock_guard lock(mutex_);
  std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
  const auto add = [&](const std::string& entry) {
    text += (text.ends_with('[') ? "\n" : ",\n") + entry;
  };
  const auto earliest = std::ranges::min_element(events_, {}, &TelemetryEvent::start);
  std::map<std::string, std::size_t> processes;
  for (const TelemetryEvent& event : events_) {
    const std::string name = formatted("{} on {}", event.job, event.device);
    const auto [process, is_new] = processes.try_emplace(name, processes.size() + 1);
    if (is_new) {
      add(formatted(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})",
                    process->second, json_string(name)));
    }
    const std::chrono::duration<double, std::micro> start = event.start - earliest->start;
    // Thread numbers are global in a trace. A slice ends a little early, so that rounding cannot
    // make it overlap the next.
    add(formatted(R"({{"ph":"X","name":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},)"
                  R"("args":{{"first":{},"count":{},"bytes":{}{}}}}})",
                  name_of(event.phase), process->second, 10000 * process->second + event.lane,
                  start.count(), std::max(0.0, 1e3 * event.milliseconds - 0.002), event.span.first,
                  event.span.count, event.bytes,
                  event.failure.empty() ? "" : R"(,"failure":)" + json_string(event.failure)));
  }
  return text + "\n]}\n";
}

void Trace::save(const std::string& path) const { write_file(path, json()); }

}  // namespace weft
