#include "array/schedule/addressing.hpp"

#include <algorithm>
#include <functional>

#include "array/graph/types.hpp"

namespace weft::arrays {
namespace {

std::vector<std::int64_t> pick(const std::vector<std::int64_t>& values,
                               std::span<const std::size_t> axes) {
  std::vector<std::int64_t> picked;
  picked.reserve(axes.size());
  for (const std::size_t axis : axes) picked.push_back(values[axis]);
  return picked;
}

void collapse_ports(Schedule& schedule, Shape& extents, Strides Port::* member) {
  if (extents.size() < 2) return;
  std::vector<Strides*> strides{&(schedule.output.*member)};
  for (Port& input : schedule.inputs) strides.push_back(&(input.*member));
  collapse(extents, strides);
}

bool all_divide(std::span<const std::int64_t> strides, int run) {
  return std::all_of(strides.begin(), strides.end(), [&](auto each) { return each % run == 0; });
}

bool tiles_rows(const Shape& minor, int run) { return minor.size() > 1 && minor.back() % run == 0; }

Access access_for(const Port& port, const Shape& minor, int run, const Tuning& tuning) {
  const bool whole_rows = tiles_rows(minor, run);
  const bool constant = std::all_of(port.minor.begin(), port.minor.end(), std::logical_not());
  if (constant || (whole_rows && port.minor.back() == 0)) return Access::repeat;
  // A CPU's lanes make one access of neighbouring elements, and need no test if they are known so.
  const bool joins = tuning.vector_lanes != 0 && !is_complex(port.form.dtype) && !port.form.table;
  if ((run == 1 && !joins) || port.form.positions || port.minor.back() != 1) return Access::gather;
  const bool aligned = port.address % std::min(run_bytes, run * size_of(port.form.dtype)) == 0 &&
                       port.offset % run == 0 && all_divide(port.major, run);
  if (!aligned) return Access::gather;
  if (is_dense(minor, port.minor)) return Access::dense;
  const auto outer = std::span(port.minor).first(minor.size() - 1);
  return whole_rows && all_divide(outer, run) ? Access::run : Access::gather;
}

bool is_one_access(const Port& port) {
  return port.form.access == Access::dense || port.form.access == Access::run;
}

// The run at which the widest operand that lies along the minor index takes one full access.
int longest_run(const Schedule& schedule) {
  std::size_t widest = 1;
  const auto consider = [&](const Port& port) {
    if (port.minor.back() != 1 || port.form.positions) return;
    widest = std::max(widest, size_of(port.form.dtype));
  };
  std::for_each(schedule.inputs.begin(), schedule.inputs.end(), consider);
  if (stores_runs(schedule.form.skeleton)) consider(schedule.output);
  return static_cast<int>(run_bytes / widest);
}

// Binds the rest of an input's last run too, where its buffer has it. The kernel then needs no
// code for a broken run, which would stand between its loads. It ignores the further values.
void complete_last_run(Port& input, int run) {
  const std::int64_t count = (input.reach.count() + run - 1) / run * run;
  if (run == 1 || !is_one_access(input) || input.form.in_place || count > input.room) return;
  input.reach.last = input.reach.first + count - 1;
  input.form.whole_runs = true;
}

}  // namespace

std::vector<std::size_t> axes_by_distance(const Shape& shape,
                                          std::span<const std::int64_t> distances) {
  std::vector<std::size_t> axes;
  axes.reserve(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1) axes.push_back(axis);
  }
  std::sort(axes.begin(), axes.end(), [&](std::size_t a, std::size_t b) {
    const std::int64_t first = std::abs(distances[a]), second = std::abs(distances[b]);
    return first != second ? first > second : a < b;
  });
  return axes;
}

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

Schedule lay_out(const Program& program, const Storage& output, const Walk& walk,
                 std::span<const std::size_t> major, std::span<const std::size_t> minor,
                 const Tuning& tuning) {
  Schedule schedule{.major = pick(program.shape, major), .minor = pick(program.shape, minor)};
  std::int64_t largest = count_of(program.shape);
  const auto make_port = [&](const Storage& storage, const Walk& own, bool positions, bool table) {
    Port port{.form = {.dtype = storage.dtype, .positions = positions, .table = table},
              .reach = table ? Reach{0, storage.count - 1} : reach_of(program.shape, own),
              .major = pick(own.strides, major),
              .minor = pick(own.strides, minor)};
    if (positions) port.reach.first = 0;
    port.address = storage.address + port.reach.first * size_of(storage.dtype);
    port.room = static_cast<std::int64_t>(storage.buffer.size_bytes() / size_of(storage.dtype)) -
                port.reach.first;
    port.offset = own.offset - port.reach.first;
    if (minor.empty()) port.minor.push_back(0);
    largest = std::max(largest, port.reach.count());
    return port;
  };
  schedule.output = make_port(output, walk, false, scatters(program.steps.back().function));
  schedule.inputs.reserve(program.leaves.size());
  for (const Leaf& leaf : program.leaves) {
    schedule.inputs.push_back(make_port(*leaf.storage, leaf.walk, leaf.positions, leaf.table));
    schedule.inputs.back().form.in_place = leaf.storage.get() == &output;
  }
  if (minor.empty()) schedule.minor.push_back(1);
  collapse_ports(schedule, schedule.major, &Port::major);
  collapse_ports(schedule, schedule.minor, &Port::minor);
  schedule.form.major_rank = static_cast<std::uint8_t>(schedule.major.size());
  schedule.form.minor_rank = static_cast<std::uint8_t>(schedule.minor.size());
  schedule.form.wide = largest >= tuning.narrow_limit;
  schedule.exact = std::ranges::any_of(program.steps, [](const Step& step) {
    return step.function == Function::gather || step.function >= Function::defined;
  });
  return schedule;
}

int choose_runs(Schedule& schedule, int program_cost, const Tuning& tuning, int most_run) {
  constexpr int carry_cost = 2;
  const bool stores = stores_runs(schedule.form.skeleton);
  std::vector<Port>& inputs = schedule.inputs;
  for (int run = tuning.vector_lanes != 0 ? 1 : std::min(longest_run(schedule), most_run);;
       run /= 2) {
    schedule.form.run = static_cast<std::uint8_t>(run);
    schedule.form.whole_rows = tiles_rows(schedule.minor, run);
    int gathers = 0;
    for (Port& input : inputs) {
      input.form.access = access_for(input, schedule.minor, run, tuning);
      gathers += input.form.access == Access::gather ? 1 : 0;
    }
    PortForm& output = schedule.output.form;
    output.access =
        stores ? access_for(schedule.output, schedule.minor, run, tuning) : Access::gather;
    if (output.access == Access::repeat) output.access = Access::gather;

    // Without a wide access, single elements are better: neighbouring lanes then share lines.
    const bool saves = stores ? is_one_access(schedule.output)
                              : std::any_of(inputs.begin(), inputs.end(), is_one_access);
    const int carries = gathers > 0 && !schedule.form.whole_rows ? schedule.form.minor_rank - 1 : 0;
    const int cost = 1 + program_cost + 2 * gathers + carry_cost * carries;
    // Only the end of a binding cuts a store short, not the end of a row.
    const bool overruns = (schedule.exact || (stores && !schedule.major.empty())) &&
                          count_of(schedule.minor) % run != 0;
    if (run > 1 && (!saves || overruns || cost * run > tuning.unrolled_cost)) continue;
    for (Port& input : inputs) complete_last_run(input, run);
    return cost;
  }
}

std::uint8_t affordable_loads(std::int64_t wanted, const KernelForm& form, int cost,
                              const Tuning& tuning) {
  while (wanted > 1 && (wanted * form.run > most_tile_elements ||
                        wanted * form.run * cost > tuning.unrolled_cost)) {
    wanted /= 2;
  }
  return static_cast<std::uint8_t>(wanted);
}

}  // namespace weft::arrays
