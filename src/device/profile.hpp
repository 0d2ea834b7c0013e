#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hal/device.hpp"

namespace weft::detail {

/// Times pieces of work while it is on. Every call needs the queue's lock.
class Profile {
 public:
  /// The start of a piece of work; null while the profile is off.
  using Start = std::unique_ptr<hal::Timestamp>;

  explicit Profile(hal::Device& driver) : driver_(driver) {}

  bool on() const { return on_; }
  void start() { on_ = true; }
  /// Waits for the work that was timed, and forgets it.
  std::vector<ProfileRecord> stop();

  Start begin() { return on_ ? driver_.timestamp() : nullptr; }
  void end(Start start, std::string_view name, std::uint64_t bytes) {
    if (start != nullptr && on_) add(std::move(start), name, bytes);
  }

 private:
  struct Interval {
    ProfileRecord record;
    std::unique_ptr<hal::Timestamp> start, end;
  };

  void add(Start start, std::string_view name, std::uint64_t bytes);

  hal::Device& driver_;
  bool on_ = false;
  std::vector<Interval> intervals_;
};

}  // namespace weft::detail
