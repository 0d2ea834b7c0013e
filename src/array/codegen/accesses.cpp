#include "array/codegen/accesses.hpp"

#include "array/codegen/expression.hpp"
#include "array/codegen/parameters.hpp"
#include "base/format.hpp"

namespace weft::arrays {
namespace {

// `item(0)` to `item(count - 1)`, with commas between them.
template <class Item>
std::string listed(std::size_t count, Item item) {
  std::string text;
  for (std::size_t k = 0; k < count; ++k) text += (k > 0 ? ", " : "") + item(k);
  return text;
}

std::string unravel_function(std::string_view axes, int rank) {
  if (rank == 0) return {};
  std::string body;
  for (int axis = rank - 1; axis > 0; --axis) {
    body += formatted("  let q{0} = q{1} / params.{2}{1};\n", axis - 1, axis, axes);
  }
  const std::string parts = listed(rank, [&](std::size_t axis) {
    return axis == 0 ? "q0" : formatted("q{1} - q{0} * params.{2}{1}", axis - 1, axis, axes);
  });
  return formatted("fn unravel_{}(q{}: Index) -> array<Index, {}> {{\n{}  return array({});\n}}\n",
                   axes, rank - 1, rank, body, parts);
}

// Declares `row` and `column0`, the indices of the first element along each axis. Where a run can
// cross the end of an axis and an operand `gathers`, each of the other elements has its own.
std::string index_declarations(const KernelForm& form, bool gathers) {
  std::string text = form.major_rank > 0 ? "  let row = unravel_major(major);\n" : "";
  text += "  let column0 = unravel_minor(run * RUN);\n";
  for (int k = 1; k < form.run && gathers && !form.whole_rows; ++k) {
    text +=
        formatted("  let column{0} = unravel_minor(min(run * RUN + {0}, params.minors - 1));\n", k);
  }
  return text;
}

std::string row_position(const KernelForm& form, std::string_view port) {
  std::string text = formatted("params.{}_offset", port);
  for (int axis = 0; axis < form.major_rank; ++axis) {
    text += formatted(" + row[{0}] * params.{1}_major{0}", axis, port);
  }
  return text;
}

// The position of element `k` of the run.
std::string position(const KernelForm& form, std::string_view port, std::size_t k) {
  std::string text = row_position(form, port);
  for (int axis = 0; axis < form.minor_rank; ++axis) {
    text +=
        formatted(" + column{2}[{0}] * params.{1}_minor{0}", axis, port, form.whole_rows ? 0 : k);
  }
  if (!form.whole_rows || k == 0) return text;
  return formatted("{} + {} * params.{}_minor{}", text, k, port, form.minor_rank - 1);
}

// The number of the run within the binding, for an access that takes it whole.
std::string run_number(const KernelForm& form, std::string_view port, Access access) {
  if (access == Access::run) return formatted("({}) / RUN", position(form, port, 0));
  return form.major_rank == 0 ? "run" : formatted("({}) / RUN + run", row_position(form, port));
}

std::string load(const KernelForm& form, std::string_view port, const PortForm& input) {
  const std::string_view binding = input.in_place ? "output" : port;
  const auto element = [&](std::size_t k) {
    const std::string place = position(form, port, k);
    return input.positions ? formatted("i64({})", place) : formatted("{}[{}]", binding, place);
  };
  if (input.access == Access::repeat) return element(0);
  if (input.access == Access::gather) return formatted("array({})", listed(form.run, element));
  if (input.whole_runs) return formatted("load_{}({})", port, run_number(form, port, input.access));
  return formatted("loadRun<RUN>(&{}, {})", binding, run_number(form, port, input.access));
}

// The test is the one that `loadRun` starts with, so the compiler drops its path for a broken run.
std::string whole_run_loader(const KernelForm& form, std::string_view port, std::string_view type) {
  return formatted(
      "fn load_{0}(run: Index) -> array<{1}, RUN> {{\n"
      "  if run < {2}(&{0}) / RUN {{ return loadRun<RUN>(&{0}, run); }}\n"
      "  return array<{1}, RUN>();\n"
      "}}\n",
      port, type, form.wide ? "arrayLength64" : "arrayLength");
}

std::string output_binding(const PortForm& output) {
  return formatted("var<storage, read_write> output: array<{}>;\n", memory_name(output.dtype));
}

std::string stored(std::string_view value, const KernelForm& form, const PortForm& output) {
  if (form.value == output.dtype && size_of(output.dtype) >= 4) return std::string(value);
  return formatted("{}({})", memory_name(output.dtype), value);
}

}  // namespace

std::string unravel_functions(const KernelForm& form) {
  return unravel_function("major", form.major_rank) + unravel_function("minor", form.minor_rank);
}

std::string input_functions(const KernelForm& form, std::span<const PortForm> inputs) {
  std::string bindings, members, loads;
  bool gathers = false;
  for (std::size_t number = 0; number < inputs.size(); ++number) {
    const PortForm& input = inputs[number];
    const std::string_view name = input_name(number), type = memory_name(input.dtype);
    if (!input.positions && !input.in_place) {
      bindings += formatted("var<storage, read> {}: array<{}>;\n", name, type);
    }
    if (input.whole_runs) bindings += whole_run_loader(form, name, type);
    members += input.access == Access::repeat ? formatted("  {}: {},\n", name, type)
                                              : formatted("  {}: array<{}, RUN>,\n", name, type);
    loads += formatted("\n    {},", load(form, name, input));
    gathers = gathers || input.access == Access::gather;
  }
  if (inputs.empty()) members = "  nothing: u32,\n";

  const std::string values = listed(form.run, [&](std::size_t k) {
    const auto argument = [&](std::size_t number) {
      const bool one = inputs[number].access == Access::repeat;
      return formatted("inputs.{}{}", input_name(number), one ? "" : formatted("[{}]", k));
    };
    return formatted("element({})", listed(inputs.size(), argument));
  });
  return bindings + formatted("struct Inputs {{\n{}}}\n", members) +
         formatted("fn fetch(major: Index, run: Index) -> Inputs {{\n{}  return Inputs({});\n}}\n",
                   index_declarations(form, gathers), loads) +
         formatted("fn compute(inputs: Inputs) -> array<Value, RUN> {{\n  return array({});\n}}\n",
                   values);
}

std::string store_function(const KernelForm& form, const PortForm& output) {
  const std::string values = listed(
      form.run, [&](std::size_t k) { return stored(formatted("values[{}]", k), form, output); });
  // The schedule gathers into an output only where a run is one element.
  const std::string statement =
      output.access == Access::gather
          ? formatted("output[{}] = {}", position(form, "output", 0), values)
          : formatted("storeRun(&output, {}, array({}))", run_number(form, "output", output.access),
                      values);
  return output_binding(output) +
         formatted("fn store(run: Index, values: array<Value, RUN>) {{\n{}  {};\n}}\n",
                   index_declarations(form, false), statement);
}

std::string deliver_function(const KernelForm& form, const PortForm& output) {
  std::string text, body;
  if (form.partial) {
    text = "var<storage, read_write> partials: array<State>;\n";
    body = "  partials[slot] = state;\n";
  } else {
    text = output_binding(output);
    if (form.skeleton == Skeleton::reduce_partials) {
      text += "var<storage, read> partials: array<State>;\n";
    }
    if (form.major_rank > 0) body = "  let row = unravel_major(major);\n";
    body += formatted("  let column0 = unravel_minor(minor);\n  output[{}] = {};\n",
                      position(form, "output", 0), stored("finish(state)", form, output));
  }
  return text +
         formatted("fn deliver(major: Index, minor: Index, slot: Index, state: State) {{\n{}}}\n",
                   body);
}

}  // namespace weft::arrays
