#include <algorithm>
#include <bit>
#include <utility>

#include "array/schedule/addressing.hpp"
#include "array/schedule/schedule.hpp"

namespace weft::arrays {
namespace {

// One workgroup merges their states.
constexpr std::int64_t most_merged_columns = 1 << 16;
constexpr std::int64_t page_lanes = 1024;

int log2_of(std::int64_t power) { return std::countr_zero(static_cast<std::uint64_t>(power)); }

// The walk that gives each index of the reduced program the position of its result.
Walk result_walk(const Operation& reduction) {
  Walk walk{0, Strides(reduction.shape.size())};
  std::int64_t stride = 1;
  for (std::size_t axis = reduction.shape.size(); axis-- > 0;) {
    if (has_axis(reduction.reduced_axes, axis)) continue;
    walk.strides[axis] = stride;
    stride *= reduction.shape[axis];
  }
  return walk;
}

// How far a step along each axis moves in the inputs, taken together. An axis that moves in none
// counts as the farthest, so that runs lie along another.
Strides input_distances(const Program& program) {
  Strides distances(program.shape.size());
  for (const Leaf& leaf : program.leaves) {
    for (std::size_t axis = 0; axis < distances.size() && !leaf.positions; ++axis) {
      distances[axis] += std::abs(leaf.walk.strides[axis]);
    }
  }
  std::replace(distances.begin(), distances.end(), std::int64_t{0}, INT64_MAX);
  return distances;
}

// Whether a CPU's workgroup takes a page's width of columns, whose states then lie in memory. It
// gains nothing where its lanes are far apart in every input.
bool has_wide_columns(const Schedule& schedule, const Tuning& tuning) {
  const auto is_near = [](const Port& input) { return std::abs(input.minor.back()) <= 2; };
  return tuning.vector_lanes != 0 && schedule.form.skeleton == Skeleton::reduce_columns &&
         schedule.runs() >= page_lanes / 4 && std::ranges::any_of(schedule.inputs, is_near);
}

// `steps` is the number of loads that it takes to cover one result.
void choose_loads(Schedule& schedule, std::int64_t steps, int cost, const Tuning& tuning) {
  const std::int64_t run = schedule.form.run;
  const std::int64_t streams =
      std::count_if(schedule.inputs.begin(), schedule.inputs.end(), [](const Port& input) {
        return input.form.access != Access::repeat && !input.form.positions;
      });
  std::int64_t wanted = run == 1 ? tuning.single_loads : tuning.loads_in_flight;
  // Fewer workgroups run on columns, so each lane needs more loads in flight.
  if (!schedule.form.along_rows) wanted = std::int64_t{2} * tuning.loads_in_flight;
  // Each visit to a state in memory should bring it many rows.
  if (has_wide_columns(schedule, tuning)) wanted = most_tile_elements;
  const std::int64_t loads = std::min(divide_up(wanted, std::max<std::int64_t>(streams, 1)), steps);
  schedule.form.loads = affordable_loads(power_above(loads), schedule.form, cost, tuning);
}

// These two set the shape of a workgroup and the number of them, and give the tiles that each lane
// would have without a split.

std::int64_t shape_rows(Schedule& schedule, const Tuning& tuning) {
  const std::int64_t group = schedule.form.group;
  const std::int64_t tiles = divide_up(schedule.runs(), schedule.form.loads);
  const std::int64_t for_lines = std::min(power_above(tiles), 4 * line_lanes);
  const std::int64_t for_work = power_above(divide_up(tiles, tuning.tiles_per_lane));
  const std::int64_t team = std::min(std::max(for_lines, for_work), group);
  schedule.width_log2 = log2_of(team);
  schedule.groups = divide_up(count_of(schedule.major), group / team);
  return divide_up(tiles, team);
}

std::int64_t shape_columns(Schedule& schedule, bool crosses, const Tuning& tuning) {
  const std::int64_t group = schedule.form.group;
  const std::int64_t tiles = divide_up(count_of(schedule.major), schedule.form.loads);
  const std::int64_t adjacent = power_above(divide_up(schedule.minor.back(), schedule.form.run));
  const std::int64_t wanted_width = crosses ? tuning.tile_width : tuning.column_width;
  const std::int64_t least_width = std::min({adjacent, wanted_width, group});
  // With few columns, it takes the lanes of several rows to fill a line.
  const std::int64_t work = adjacent < line_lanes ? 1 : tuning.tiles_per_lane;
  const std::int64_t depth = std::min(group / least_width, power_above(divide_up(tiles, work)));
  schedule.width_log2 = log2_of(group / depth);
  schedule.groups = divide_up(schedule.runs(), group / depth);
  return divide_up(tiles, depth);
}

// Whether a CPU's lanes should lie along the reduced axes. They are best along the axis that is
// nearest in memory, unless there is too little of it.
bool reduces_along_lanes(bool is_nearest, std::int64_t kept, std::int64_t reduced, int lanes) {
  constexpr std::int64_t short_row = 64;  // Merging a row's lanes costs as much as gathering these.
  if (2 * kept < lanes) return true;
  return is_nearest && reduced >= short_row;
}

// The loads that it takes to cover one result. A CPU is slow to load past the end of a row, and
// to compile the copies of an expression, so it is promised fewer.
std::int64_t steps_for_loads(const Schedule& schedule, const Tuning& tuning) {
  constexpr std::int64_t least_elements = 1 << 13;
  const bool rows = schedule.form.along_rows;
  const std::int64_t steps = rows ? schedule.runs() : schedule.reduced;
  if (tuning.vector_lanes == 0) return steps;
  if (schedule.reduced * schedule.results() < least_elements) return 1;
  return std::max<std::int64_t>(steps / (rows ? 2 * tuning.vector_lanes : 2), 1);
}

// On a CPU all the lanes of a workgroup lie along the minor index. Results that are too few to keep
// every thread busy are split into blocks.
void shape_blocks(Schedule& schedule, int cost, const Tuning& tuning) {
  constexpr std::int64_t enough_groups = 256, most_splits = 2000;
  KernelForm& form = schedule.form;
  std::int64_t block = tuning.block_elements;
  if (form.along_rows) {
    schedule.groups = count_of(schedule.major);
    // A costly expression is worth sharing among threads long before it fills a block.
    constexpr std::int64_t few_groups = 48;
    const std::int64_t least = divide_up(block, std::max(cost / 2, 1));
    block = std::clamp(schedule.reduced * schedule.groups / few_groups, least, block);
  } else {
    const bool is_wide = has_wide_columns(schedule, tuning);
    form.group = static_cast<std::uint16_t>(is_wide ? page_lanes : tuning.vector_lanes);
    schedule.groups = divide_up(schedule.runs(), form.group);
    block = divide_up(block, is_wide ? 256 : 128);
  }
  form.team = form.group;
  schedule.width_log2 = log2_of(form.team);
  if (schedule.groups >= enough_groups) return;
  schedule.splits = std::clamp<std::int64_t>(divide_up(schedule.reduced, block), 1, most_splits);
}

// A GPU is given as many workgroups as it can run at once.
void shape_turns(Schedule& schedule, bool crosses, const Tuning& tuning,
                 std::int64_t compute_units) {
  const bool rows = schedule.form.along_rows;
  const std::int64_t tiles =
      rows ? shape_rows(schedule, tuning) : shape_columns(schedule, crosses, tuning);
  const int per_unit = rows ? tuning.groups_per_unit
                            : std::min(tuning.groups_per_unit, tuning.column_groups_per_unit);
  const std::int64_t room =
      tiles <= tuning.unsplit_tiles ? 1 : compute_units * per_unit / schedule.groups;
  schedule.splits = std::max({std::int64_t{1}, std::min(room, tiles / tuning.tiles_per_lane),
                              divide_up(tiles, tuning.most_tiles_per_lane)});
}

// Gives each invocation whole results, if they are many and each is a few loads.
bool shape_short(Schedule& schedule, int cost, const Tuning& tuning) {
  KernelForm& form = schedule.form;
  const std::int64_t loads = form.along_rows ? schedule.runs() : schedule.reduced;
  const std::int64_t elements = loads * form.run;
  if (schedule.results() < tuning.least_short_results || loads == 0 || loads > tuning.short_loads ||
      elements > most_tile_elements || elements * cost > tuning.unrolled_cost) {
    return false;
  }
  const auto bytes = elements * static_cast<std::int64_t>(size_of(form.value));
  const std::int64_t share =
      std::min(divide_up(tuning.short_bytes, bytes), tuning.unrolled_cost / (elements * cost));
  form.skeleton = Skeleton::reduce_short;
  form.group = static_cast<std::uint16_t>(tuning.map_group);
  form.loads = static_cast<std::uint8_t>(loads);
  form.share = static_cast<std::uint8_t>(share);
  const std::int64_t units = form.along_rows ? schedule.results() : schedule.runs();
  schedule.groups = divide_up(units, form.group * share);
  return true;
}

// Which axes a reduction keeps, and along which its lanes lie.
struct Roles {
  std::vector<std::size_t> kept;
  std::vector<std::size_t> reduced;
  bool rows = true;             // Whether they lie along the reduced ones.
  bool crosses = false;         // Whether its inputs lie along different axes.
  bool merges_columns = false;  // As in `Schedule`.
};

Roles roles_of(const Program& program, const Storage& output, const Tuning& tuning) {
  const Operation& reduction = *output.operation;
  const auto is_reduced = [&](std::size_t axis) { return has_axis(reduction.reduced_axes, axis); };
  std::vector<std::size_t> axes = axes_by_distance(program.shape, input_distances(program));
  const bool crosses = tuning.vector_lanes == 0 && bring_crossing_axis(program, axes, tuning);
  std::vector<std::size_t> kept, reduced;
  bool rows = true;  // Whether the axis that is nearest in memory is reduced.
  for (const std::size_t axis : axes) {
    rows = is_reduced(axis);
    (rows ? reduced : kept).push_back(axis);
  }
  if (tuning.vector_lanes != 0 && output.count != 0) {
    rows = reduces_along_lanes(rows, output.count, count_of(program.shape) / output.count,
                               tuning.vector_lanes);
  }
  // A workgroup on columns covers a tile, which suits inputs that lie along different axes.
  const bool merges_columns = crosses && kept.empty() && !finds_place(reduction.fold) &&
                              program.shape[axes.back()] <= most_merged_columns;
  if (merges_columns) {
    kept.push_back(reduced.back());
    reduced.pop_back();
  }
  if (merges_columns || (crosses && !is_reduced(axes[axes.size() - 2]))) rows = false;
  // A place counts in C order.
  if (finds_place(reduction.fold)) std::ranges::sort(reduced);
  return {std::move(kept), std::move(reduced), rows, crosses, merges_columns};
}

}  // namespace

Schedule schedule_reduction(const Program& program, const Storage& output, const Tuning& tuning,
                            std::int64_t compute_units) {
  const Operation& reduction = *output.operation;
  const auto [kept, reduced, rows, crosses, merges_columns] = roles_of(program, output, tuning);
  Schedule schedule = lay_out(program, output, result_walk(reduction), rows ? kept : reduced,
                              rows ? reduced : kept, tuning);
  KernelForm& form = schedule.form;
  form.skeleton = rows ? Skeleton::reduce_rows : Skeleton::reduce_columns;
  form.along_rows = rows;
  form.fold = reduction.fold;
  form.value = reduction.takes;
  form.group = static_cast<std::uint16_t>(tuning.reduce_group);
  schedule.reduced = count_of(rows ? schedule.minor : schedule.major);

  const int fold_cost = form.fold == Fold::logsumexp ? info_of(Function::exp).cost : 0;
  const int cost = choose_runs(schedule, program.cost + fold_cost, tuning);
  if (!merges_columns && shape_short(schedule, cost, tuning)) return schedule;
  if (rows && form.run == 1) form.group = std::min<int>(form.group, tuning.single_group);
  form.neighbours = std::min<int>(form.group, tuning.neighbours);
  choose_loads(schedule, steps_for_loads(schedule, tuning), cost, tuning);
  if (tuning.vector_lanes != 0) {
    shape_blocks(schedule, cost, tuning);
  } else {
    shape_turns(schedule, crosses, tuning, compute_units);
  }
  schedule.merges_columns = merges_columns;
  form.partial = schedule.splits > 1 || merges_columns;
  return schedule;
}

Schedule schedule_partials(const Schedule& first, const Tuning& tuning) {
  const bool rows = first.form.along_rows;
  Schedule schedule{.minor = rows ? first.major : first.minor,
                    .output = first.output,
                    .splits = first.splits,
                    .reduced = first.reduced};
  if (rows) schedule.output.minor = first.output.major;
  schedule.output.major.clear();
  if (first.merges_columns) {
    schedule.splits *= first.results();
    schedule.reduced *= first.results();
    schedule.minor.clear();
  }
  if (schedule.minor.empty()) {
    schedule.minor = {1};
    schedule.output.minor = {0};
  }
  schedule.form = {.group = first.form.group,
                   .neighbours = first.form.neighbours,
                   .skeleton = Skeleton::reduce_partials,
                   .fold = first.form.fold,
                   .value = first.form.value,
                   .loads = static_cast<std::uint8_t>(tuning.partial_loads),
                   .minor_rank = static_cast<std::uint8_t>(schedule.minor.size()),
                   .wide = first.form.wide};
  if (tuning.vector_lanes != 0)
    schedule.form.group = static_cast<std::uint16_t>(tuning.vector_lanes);
  const std::int64_t group = schedule.form.group;
  std::int64_t depth =
      std::min(group, power_above(divide_up(schedule.splits, tuning.partial_loads)));
  if (tuning.vector_lanes != 0) {
    depth = schedule.results() < group ? group : 1;
    schedule.form.team = static_cast<std::uint16_t>(group / depth);
  }
  schedule.width_log2 = log2_of(group / depth);
  schedule.groups = divide_up(schedule.results(), group / depth);
  return schedule;
}

}  // namespace weft::arrays
