#pragma once

#include <cstdint>

#include "jobs/lane.hpp"

namespace weft::jobs {

/// How fast one device runs one job, and so how large its batches should be and how many of them
/// should be in flight. Rates are in the bytes that items state, per second.
class Pace {
 public:
  /// `target` is the seconds that one batch should compute for.
  Pace(double target, unsigned most_lanes, unsigned own_code_lanes)
      : target_(target), most_lanes_(most_lanes), own_code_lanes_(own_code_lanes) {}

  void start(Clock::time_point now);
  void finish(Clock::time_point now, std::uint64_t items, std::uint64_t bytes,
              const Outcome& outcome);

  /// Whether a batch has ended well. Until then there is one lane, and no rate.
  bool measured() const { return batches_ > 0; }
  unsigned in_flight() const { return in_flight_; }
  unsigned lanes() const;
  /// Of all the lanes together.
  double rate() const { return through_.value(); }
  /// How long the device would take over `bytes` in one batch.
  double seconds_for(std::uint64_t bytes) const;
  /// The size of a batch while much work is left.
  double full_batch() const;
  /// The size below which a batch would cost more than it balances.
  double least_batch() const;

 private:
  /// A ratio of sums, in which older terms count for less.
  struct Ratio {
    double above = 0, below = 0;
    void add(double over, double under, double memory);
    double value() const;
  };

  double target_;
  unsigned most_lanes_, own_code_lanes_;
  unsigned in_flight_ = 0;
  std::uint64_t batches_ = 0, largest_ = 0;
  bool own_code_ = false;
  double latency_ = 1e9;  ///< The least that a batch has computed for.
  Clock::time_point mark_;
  Ratio through_, computing_, host_share_, item_bytes_;
};

}  // namespace weft::jobs
