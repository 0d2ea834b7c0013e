#include "array/evaluation/launch.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "array/evaluation/kernel_table.hpp"

namespace weft::arrays {
namespace {

RawBuffer bound_part(const RawBuffer& buffer, const Port& port) {
  const std::uint64_t size = size_of(port.form.dtype);
  return buffer.slice_bytes(port.reach.first * size, port.reach.count() * size);
}

// The spec for `schedule`, which refers to the forms that this puts in `inputs`.
KernelSpec spec_of(const Program& program, const Schedule& schedule,
                   std::span<PortForm, most_leaves> inputs) {
  std::ranges::transform(schedule.inputs, inputs.begin(), &Port::form);
  return {schedule.form, schedule.output.form, inputs.first(schedule.inputs.size()), program.steps};
}

// One dispatch, from its schedule to its arguments.
class Dispatch {
 public:
  Dispatch(const Device& device, const Program& program, const Schedule& schedule)
      : program_(program), schedule_(schedule), parameters_(schedule, program) {
    std::array<PortForm, most_leaves> inputs;
    kernel_ = find_kernel(device, spec_of(program, schedule, inputs), parameters_);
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

Inset inset_of(const Program& program, const Schedule& schedule, const std::string& name) {
  struct Referents {
    Parameters parameters;
    std::string parameters_name;
    std::array<std::string, most_leaves> names{};
    std::array<RawBuffer, most_leaves> inputs{};
  };
  const auto own = std::make_shared<Referents>(Referents{{schedule, program}, name + "_params"});
  std::array<PortForm, most_leaves> forms;
  Inset inset = find_inset(spec_of(program, schedule, forms), own->parameters, name);
  inset.cost = program.cost;
  inset.owner = own;
  inset.arguments.emplace_back(own->parameters_name, own->parameters.bytes());
  for (std::size_t number = 0; number < schedule.inputs.size(); ++number) {
    const Port& port = schedule.inputs[number];
    if (port.form.positions || port.form.given) continue;
    own->names[number] = (name + "_").append(input_name(number));
    own->inputs[number] = bound_part(program.leaves[number].storage->buffer, port);
    inset.arguments.emplace_back(own->names[number], own->inputs[number]);
  }
  return inset;
}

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
      normalizes(output.operation->fold)
          ? schedule_softmax(program, output, tuning, device.info().limits)
          : schedule_reduction(program, output, tuning, device.info().compute_units);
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

void launch_scatter(const Device& device, const Program& program, const Storage& output) {
  const Schedule schedule = schedule_scatter(program, output, tuning_for(device.info()));
  Dispatch(device, program, schedule).run(output.buffer);
}

Epilogue make_epilogue(const Device& device, const Program& program, std::size_t given,
                       const Storage& output) {
  return inset_of(program, schedule_epilogue(program, given, output, tuning_for(device.info())),
                  "epilogue");
}

Prologue make_prologue(const Device& device, const Program& program, int most_run) {
  return inset_of(program, schedule_prologue(program, most_run, tuning_for(device.info())),
                  "prologue");
}

}  // namespace weft::arrays
