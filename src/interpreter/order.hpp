#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "interpreter/clock.hpp"

namespace weft::interpreter {

/// What happens before what, in one address space: by program order, by barriers, and from a
/// release to an acquire that reads it. Workgroups run one after another.
class Order {
 public:
  /// Starts the workgroup with this number, which is not 0.
  void begin_workgroup(std::uint32_t workgroup);
  /// The time of the accesses that are being made.
  std::uint32_t time() const { return time_; }

  /// Whether what invocation `lane` of `workgroup` did at `time` is before all that invocation
  /// `observer` of the running workgroup does from now on.
  bool is_before(std::uint32_t workgroup, std::uint32_t lane, std::uint32_t time,
                 std::size_t observer) const {
    if (workgroup == workgroup_ && (time < barrier_time_ || lane == observer)) return true;
    return has_acquired_ && was_acquired(workgroup, lane, time, observer);
  }

  /// The whole workgroup has passed a barrier.
  void pass_barrier();
  /// `lane` has read the atomic at `place`, and acquires what was released into its value.
  void acquire(std::size_t lane, const std::byte* place);
  /// `lane` releases all that is before it into the atomic at `place`.
  void release(std::size_t lane, const std::byte* place);
  /// The atomic at `place` is stored to. Unlike a change that reads it, this drops its releases.
  void overwrite(const std::byte* place) { released_.erase(place); }
  /// Drops every release, for memory that starts afresh.
  void forget_releases() { released_.clear(); }

 private:
  bool was_acquired(std::uint32_t workgroup, std::uint32_t lane, std::uint32_t time,
                    std::size_t observer) const;

  std::uint32_t workgroup_ = 0;
  std::uint32_t time_ = 0;  ///< Moves on at each barrier and each release.
  std::uint32_t barrier_time_ = 0;
  bool has_acquired_ = false;  ///< In this workgroup.
  // A clock has a time for each invocation and each whole workgroup: what they did earlier is
  // known.
  Clock known_to_all_;
  std::vector<Clock> known_to_lanes_;  ///< Acquired since the last barrier.
  std::unordered_map<const std::byte*, Clock> released_;
};

}  // namespace weft::interpreter
