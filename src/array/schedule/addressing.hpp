#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "array/schedule/schedule.hpp"

namespace weft::arrays {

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

}  // namespace weft::arrays
