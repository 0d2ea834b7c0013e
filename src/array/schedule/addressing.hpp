#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "array/divide_up.hpp"
#include "array/schedule/schedule.hpp"

namespace weft::arrays {

/// The most values that an invocation holds at once.
inline constexpr std::int64_t most_tile_elements = 32;
/// Lanes whose runs together fill a line of the cache.
inline constexpr std::int64_t line_lanes = 8;

/// The least power of two that is at least `count`.
inline std::int64_t power_above(std::int64_t count) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

/// The axes of `shape` that are longer than 1, from the greatest `distances` to the least.
std::vector<std::size_t> axes_by_distance(const Shape& shape,
                                          std::span<const std::int64_t> distances);

/// A schedule with its axes, collapsed, its ports and its width of index. `major` and `minor` list
/// axes of the program, and `walk` is the output's over all of them.
Schedule lay_out(const Program& program, const Storage& output, const Walk& walk,
                 std::span<const std::size_t> major, std::span<const std::size_t> minor,
                 const Tuning& tuning);

/// Sets the length of a run and each port's access: the longest run, up to 16 bytes, that saves
/// accesses and keeps the code small. Gives the cost of one element, with its addressing.
int choose_runs(Schedule& schedule, int program_cost, const Tuning& tuning,
                int most_run = run_bytes);

/// Moves the axis that some input lies along to just before the last of `axes`, if that input would
/// otherwise use little of each cache line that it touches.
bool bring_crossing_axis(const Program& program, std::vector<std::size_t>& axes,
                         const Tuning& tuning);

/// As many as `wanted`, while the copies of the expression are affordable.
std::uint8_t affordable_loads(std::int64_t wanted, const KernelForm& form, int cost,
                              const Tuning& tuning);

}  // namespace weft::arrays
