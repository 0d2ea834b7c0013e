#include "array/schedule/schedule.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "array/schedule/addressing.hpp"

namespace weft::arrays {
namespace {

constexpr std::int64_t most_tile_elements = 32;
// One workgroup merges their states.
constexpr std::int64_t most_merged_columns = 1 << 16;
constexpr std::int64_t page_lanes = 1024;
// Lanes whose runs together fill a line of the cache.
constexpr std::int64_t line_lanes = 8;

std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

// The least power of two that is at least `count`.
std::int64_t power_above(std::int64_t count) {
  return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

int log2_of(std::int64_t power) { return std::countr_zero(static_cast<std::uint64_t>(power)); }

// The walk that gives each index of the reduced program the position of its result.
Walk result_walk(const Operation& reduction) {
  Walk walk{0, Strides(reduction.shape.size())};
  std::int64_t stride = 1;
  for (std::size_t axis = reduction.shape.size(); axis-- > 0;) {
    if ((reduction.reduced_axes >> axis & 1) != 0) continue;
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

// Moves the axis that some input lies along to just before the last of `axes`, if that input would
// otherwise use little of each cache line that it touches.
bool bring_crossing_axis(const Program& program, std::vector<std::size_t>& axes,
                         const Tuning& tuning) {
  if (axes.size() < 2 || program.shape[axes.back()] < tuning.least_tiled_row) return false;
  for (const Leaf& leaf : program.leaves) {
    if (leaf.positions || leaf.table || leaf.walk.strides[axes.back()] == 0) continue;
    const auto distance = [&](std::size_t axis) {
      const std::int64_t stride = std::abs(leaf.walk.strides[axis]);
      return stride == 0 ? INT64_MAX : stride;
    };
    const auto nearest = std::ranges::min_element(axes, {}, distance);
    if (distance(*nearest) == distance(axes.back())) continue;
    std::rotate(nearest, nearest + 1, axes.end() - 1);
    return true;
  }
  return false;
}

// As many as `wanted`, while the copies of the expression are affordable.
std::uint8_t affordable_loads(std::int64_t wanted, const KernelForm& form, int cost,
                              const Tuning& tuning) {
  while (wanted > 1 && (wanted * form.run > most_tile_elements ||
                        wanted * form.run * cost > tuning.unrolled_cost)) {
    wanted /= 2;
  }
  return static_cast<std::uint8_t>(wanted);
}

void shape_map(Schedule& schedule, int cost, const Tuning& tuning) {
  KernelForm& form = schedule.form;
  const bool is_narrow = form.run == 1 && size_of(form.value) < run_bytes;
  const bool is_costly = cost > 2 * info_of(Function::exp).cost;
  const int wanted = is_narrow ? tuning.map_loads : is_costly ? tuning.costly_map_loads : 1;
  // A small map gains nothing, and its kernel would take longer to compile.
  if (schedule.runs() >= tuning.large_map)
    form.loads = affordable_loads(wanted, form, cost, tuning);
  schedule.groups = divide_up(schedule.runs(), std::int64_t{form.group} * form.loads);
}

void shape_tiles(Schedule& schedule, int cost, const Tuning& tuning) {
  KernelForm& form = schedule.form;
  const std::int64_t rows = count_of(schedule.major), factor = form.run == 1 ? 4 : 1;
  const std::int64_t needed = power_above(rows);
  form.loads = affordable_loads(std::min(factor * tuning.tile_loads, needed), form, cost, tuning);
  const std::int64_t width = std::min<std::int64_t>(factor * tuning.tile_width, form.group);
  const std::int64_t levels = std::min(form.group / width, needed / form.loads);
  form.team = static_cast<std::uint16_t>(form.group / levels);
  schedule.groups = divide_up(rows, levels * form.loads) * divide_up(schedule.runs(), form.team);
}

// Whether a CPU's workgroup takes a page's width of columns, whose states then lie in memory.
bool has_wide_columns(const Schedule& schedule, const Tuning& tuning) {
  return tuning.vector_lanes != 0 && schedule.form.skeleton == Skeleton::reduce_columns &&
         schedule.runs() >= page_lanes / 4;
}

// `steps` is the number of loads that it takes to cover one result.
void choose_loads(Schedule& schedule, std::int64_t steps, int cost, const Tuning& tuning) {
  const std::int64_t run = schedule.form.run;
  const std::int64_t streams =
      std::count_if(schedule.inputs.begin(), schedule.inputs.end(), [](const Port& input) {
        return input.form.access != Access::repeat && !input.form.positions;
      });
  // Fewer workgroups run on columns, so each lane needs more loads in flight.
  const bool needs_more = run == 1 || !schedule.form.along_rows;
  // Each visit to a state in memory should bring it many rows.
  const std::int64_t wanted = has_wide_columns(schedule, tuning)
                                  ? most_tile_elements
                                  : tuning.loads_in_flight * (needs_more ? 2 : 1);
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

std::int64_t shape_columns(Schedule& schedule, const Tuning& tuning) {
  const std::int64_t group = schedule.form.group;
  const std::int64_t tiles = divide_up(count_of(schedule.major), schedule.form.loads);
  const std::int64_t adjacent = power_above(divide_up(schedule.minor.back(), schedule.form.run));
  const std::int64_t least_width = std::min({adjacent, std::int64_t{tuning.column_width}, group});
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
  const bool rows = schedule.form.skeleton == Skeleton::reduce_rows;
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
  if (form.skeleton == Skeleton::reduce_rows) {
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
void shape_turns(Schedule& schedule, const Tuning& tuning, std::int64_t compute_units) {
  const bool rows = schedule.form.skeleton == Skeleton::reduce_rows;
  const std::int64_t tiles = rows ? shape_rows(schedule, tuning) : shape_columns(schedule, tuning);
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

// A schedule in C order, whose minor axis is the last, and whose major axes are the others.
Schedule lay_out_rows(const Program& program, const Storage& output, const Tuning& tuning) {
  std::vector<std::size_t> axes(program.shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  const std::size_t leading = std::max<std::size_t>(axes.size(), 1) - 1;
  return lay_out(program, output, {0, dense_strides(program.shape)}, std::span(axes).first(leading),
                 std::span(axes).subspan(leading), tuning);
}

}  // namespace

std::int64_t Schedule::results() const { return count_of(form.along_rows ? major : minor); }

Schedule schedule_map(const Program& program, const Storage& output, const Walk& walk,
                      const Tuning& tuning) {
  std::vector<std::size_t> axes = axes_by_distance(program.shape, walk.strides);
  const bool tiled = bring_crossing_axis(program, axes, tuning);
  const std::size_t majors = tiled ? axes.size() - 1 : 0;
  Schedule schedule = lay_out(program, output, walk, std::span(axes).first(majors),
                              std::span(axes).subspan(majors), tuning);
  KernelForm& form = schedule.form;
  form.skeleton = tiled ? Skeleton::map_tiles : Skeleton::map;
  form.value = output.dtype;
  form.group = static_cast<std::uint16_t>(tuning.map_group);
  const int cost = choose_runs(schedule, program.cost, tuning);
  if (tiled) {
    shape_tiles(schedule, cost, tuning);
  } else {
    shape_map(schedule, cost, tuning);
  }
  return schedule;
}

Schedule schedule_reduction(const Program& program, const Storage& output, const Tuning& tuning,
                            std::int64_t compute_units) {
  const Operation& reduction = *output.operation;
  const auto is_reduced = [&](std::size_t axis) {
    return (reduction.reduced_axes >> axis & 1) != 0;
  };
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
  choose_loads(schedule, steps_for_loads(schedule, tuning), cost, tuning);
  if (tuning.vector_lanes != 0) {
    shape_blocks(schedule, cost, tuning);
  } else {
    Tuning shaped = tuning;
    if (crosses) shaped.column_width = tuning.tile_width;
    shape_turns(schedule, shaped, compute_units);
  }
  schedule.merges_columns = merges_columns;
  form.partial = schedule.splits > 1 || merges_columns;
  return schedule;
}

Schedule schedule_softmax(const Program& program, const Storage& output, const Tuning& tuning,
                          const Limits& limits) {
  Schedule schedule = lay_out_rows(program, output, tuning);
  KernelForm& form = schedule.form;
  form.skeleton = Skeleton::softmax;
  form.fold = output.operation->fold;
  form.value = output.operation->takes;
  choose_runs(schedule, program.cost + info_of(Function::exp).cost, tuning);
  const std::int64_t runs = schedule.runs();
  const std::int64_t wanted = tuning.softmax_loads * (form.run < 4 ? 4 / form.run : 1);
  // A lane that had only one run would spend most of its time on the team's sums.
  const std::int64_t busy =
      tuning.vector_lanes != 0 || runs < 3 ? runs : std::max<std::int64_t>(runs / 3, 2);
  const std::int64_t for_lines = std::min(power_above(busy), line_lanes);
  const std::int64_t most = std::min(std::bit_floor(limits.workgroup_invocations), 512U);
  const std::int64_t team =
      std::min(std::max(for_lines, power_above(divide_up(runs, wanted))), most);
  form.team = static_cast<std::uint16_t>(team);
  form.group = static_cast<std::uint16_t>(std::max<std::int64_t>(team, tuning.map_group / 2));
  form.loads = static_cast<std::uint8_t>(divide_up(runs, team));
  schedule.groups = divide_up(count_of(schedule.major), form.group / team);
  return schedule;
}

Schedule schedule_scatter(const Program& program, const Storage& output, const Tuning& tuning) {
  Schedule schedule =
      lay_out(program, output, {0, Strides(program.shape.size())}, {},
              axes_by_distance(program.shape, dense_strides(program.shape)), tuning);
  const bool crowded = program.steps.back().function == Function::scatter_add &&
                       size_of(output.dtype) == 4 && output.count <= tally_slots &&
                       count_of(program.shape) >= 4 * tally_slots;
  KernelForm& form = schedule.form;
  form.skeleton = crowded ? Skeleton::tally : Skeleton::scatter;
  form.value = output.dtype;
  form.group = static_cast<std::uint16_t>(tuning.map_group);
  // Elsewhere runs stay single, so that neighbouring lanes update neighbouring elements.
  Tuning limited = tuning;
  if (!crowded) limited.unrolled_cost = 0;
  choose_runs(schedule, program.cost, limited);
  schedule.splits = crowded ? tuning.tally_runs : 1;
  schedule.groups = divide_up(schedule.runs(), schedule.splits * tuning.map_group);
  return schedule;
}

Schedule schedule_epilogue(const Program& program, std::size_t given, const Storage& output,
                           const Tuning& tuning) {
  Schedule schedule = lay_out_rows(program, output, tuning);
  schedule.form.skeleton = Skeleton::epilogue;
  schedule.form.value = output.dtype;
  schedule.inputs[given].form.access = Access::repeat;
  schedule.inputs[given].form.given = true;
  return schedule;
}

Schedule schedule_prologue(const Program& program, int most_run, const Tuning& tuning) {
  const Storage values(program.steps.back().gives, count_of(program.shape));
  const Walk walk{0, dense_strides(program.shape)};
  Schedule schedule =
      lay_out(program, values, walk, {}, axes_by_distance(program.shape, walk.strides), tuning);
  schedule.form.skeleton = Skeleton::prologue;
  schedule.form.value = values.dtype;
  // Each lane takes a run, so a CPU's neighbouring lanes do not make one access.
  Tuning in_runs = tuning;
  if (most_run > 1) in_runs.vector_lanes = 0;
  choose_runs(schedule, program.cost, in_runs, most_run);
  return schedule;
}

Schedule schedule_partials(const Schedule& first, const Tuning& tuning) {
  const bool rows = first.form.skeleton == Skeleton::reduce_rows;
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
