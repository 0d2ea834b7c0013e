#include "array/evaluation/launch.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "array/evaluation/kernel_table.hpp"

namespace weft::arrays {
namespace {

RawBuffer bound_part(const RawBuffer& buffer, const Port& port) {
  const std::uint64_t size = size_of(port.form.dtype);
  return buffer.slice_bytes(port.reach.first * size, port.reach.count() * size);
}

// One dispatch, from its schedule to its arguments.
class Dispatch {
 public:
  Dispatch(const Device& device, const Program& program, const Schedule& schedule)
      : program_(program), schedule_(schedule), parameters_(schedule, program) {
    std::array<PortForm, most_leaves> inputs;
    std::transform(schedule.inputs.begin(), schedule.inputs.end(), inputs.begin(),
                   [](const Port& input) { return input.form; });
    const KernelSpec spec{schedule.form, schedule.output.form,
                          std::span(inputs).first(schedule.inputs.size()), program.steps};
    kernel_ = find_kernel(device, spec, parameters_);
  }

  // The bytes of states that a first stage writes.
  std::uint64_t partial_bytes() const {
    const std::vector<BindingInfo>& bindings = kernel_.reflection().bindings;
    const auto partials =
        std::find_if(bindings.begin(), bindings.end(),
                     [](const BindingInfo& each) { return each.name == "partials"; });
    return partials->layout.stride * schedule_.splits * schedule_.results();
  }

  void run(const RawBuffer& output, const RawBuffer& partials = {}) const {
    std::array<RawBuffer, most_leaves> inputs;
    const RawBuffer results = bound_part(output, schedule_.output);
    std::vector<Argument> arguments;
    arguments.reserve(schedule_.inputs.size() + 3);
    arguments.emplace_back("params", parameters_.bytes());
    for (std::size_t number = 0; number < schedule_.inputs.size(); ++number) {
      const Port& port = schedule_.inputs[number];
      if (port.form.positions || port.form.in_place) continue;
      inputs[number] = bound_part(program_.leaves[number].storage->buffer, port);
      arguments.emplace_back(input_name(number), inputs[number]);
    }
    if (!schedule_.form.partial) arguments.emplace_back("output", results);
    if (partials) arguments.emplace_back("partials", partials);
    const std::int64_t layers = schedule_.form.partial ? schedule_.splits : 1;
    kernel_.run({.groups = {schedule_.groups, layers}}, arguments);
  }

 private:
  const Program& program_;
  const Schedule& schedule_;
  Parameters parameters_;
  Kernel kernel_;
};

}  // namespace

void launch_map(const Device& device, const Program& program, const Storage& output,
                const RawBuffer& buffer, const Walk& walk) {
  const Schedule schedule = schedule_map(program, output, walk, tuning_for(device.info()));
  Dispatch(device, program, schedule).run(buffer);
}

void launch_reduction(const Device& device, const Program& program, const Storage& output,
                      const RawBuffer& buffer) {
  const Tuning tuning = tuning_for(device.info());
  const Schedule schedule =
      schedule_reduction(program, output, tuning, device.info().compute_units);
  if (!schedule.form.partial) {
    Dispatch(device, program, schedule).run(buffer);
    return;
  }
  const Program nothing;
  const Schedule merging = schedule_partials(schedule, tuning);
  std::future<void> ahead =
      compile_ahead(device, {merging.form, merging.output.form}, Parameters(merging, nothing));
  const Dispatch first(device, program, schedule);
  if (ahead.valid()) ahead.wait();
  const Dispatch second(device, nothing, merging);
  const RawBuffer partials =
      device.allocate(first.partial_bytes(), {.label = "partials", .zeroed = false});
  first.run(buffer, partials);
  second.run(buffer, partials);
}

}  // namespace weft::arrays
