#include <algorithm>

#include "array/schedule/addressing.hpp"
#include "array/schedule/schedule.hpp"

namespace weft::arrays {
namespace {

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

}  // namespace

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

}  // namespace weft::arrays
