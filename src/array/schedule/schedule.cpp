#include "array/schedule/schedule.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "array/schedule/addressing.hpp"

namespace weft::arrays {
namespace {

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
  // A CPU gathers a short row sooner than a team shares its sums.
  constexpr std::int64_t short_row = 16;
  const std::int64_t team =
      tuning.vector_lanes != 0 && runs <= short_row
          ? 1
          : std::min(std::max(for_lines, power_above(divide_up(runs, wanted))), most);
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

}  // namespace weft::arrays
