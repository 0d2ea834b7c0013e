#include "device/profile.hpp"

#include <utility>

namespace weft::detail {

void Profile::add(Start start, std::string_view name, std::uint64_t bytes) {
  Start end = driver_.timestamp();
  intervals_.push_back({.record = {.name = std::string(name), .bytes = bytes},
                        .start = std::move(start),
                        .end = std::move(end)});
}

std::vector<ProfileRecord> Profile::stop() {
  on_ = false;
  std::vector<ProfileRecord> records;
  for (Interval& interval : std::exchange(intervals_, {})) {
    interval.record.milliseconds = interval.end->milliseconds_since(*interval.start);
    records.push_back(std::move(interval.record));
  }
  return records;
}

}  // namespace weft::detail
