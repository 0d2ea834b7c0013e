#include "array/codegen/accesses.hpp"

#include "array/codegen/expression.hpp"
#include "array/codegen/parameters.hpp"
#include "array/graph/types.hpp"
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

// The indices of the next element, if there is one, which cost no division.
std::string successor_function(int rank) {
  std::string body = formatted("  next[{}] += Index(is_there);\n", rank - 1);
  for (int axis = rank - 1; axis > 0; --axis) {
    body += formatted(
        "  let carry{0} = next[{0}] == params.minor{0};\n"
        "  next[{0}] = select(next[{0}], 0, carry{0});\n  next[{1}] += Index(carry{0});\n",
        axis, axis - 1);
  }
  return formatted(
      "fn next_minor(indices: array<Index, {0}>, is_there: bool) -> array<Index, {0}> {{\n"
      "  var next = indices;\n{1}  return next;\n}}\n",
      rank, body);
}

// Declares `row` and `column0`, the indices of the first element along each axis. Where a run can
// cross the end of an axis and an operand `gathers`, each of the other elements has its own.
std::string index_declarations(const KernelForm& form, bool gathers) {
  std::string text = form.major_rank > 0 ? "  let row = unravel_major(major);\n" : "";
  text += "  let column0 = unravel_minor(run * RUN);\n";
  for (int k = 1; k < form.run && gathers && !form.whole_rows; ++k) {
    text += formatted("  let column{0} = next_minor(column{1}, run * RUN + {0} < params.minors);\n",
                      k, k - 1);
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

// The position of element `k` of the run. Along the last axis, only a gather's stride is unknown.
std::string position(const KernelForm& form, std::string_view port, std::size_t k,
                     Access access = Access::gather) {
  if (access == Access::dense) {
    return form.major_rank == 0 ? "run" : row_position(form, port) + " + run";
  }
  std::string text = row_position(form, port);
  const int last = form.minor_rank - 1;
  for (int axis = 0; axis < (access == Access::gather ? last + 1 : last); ++axis) {
    text +=
        formatted(" + column{2}[{0}] * params.{1}_minor{0}", axis, port, form.whole_rows ? 0 : k);
  }
  if (access == Access::run) text += formatted(" + column0[{}]", last);
  if (!form.whole_rows || k == 0) return text;
  return formatted("{} + {} * params.{}_minor{}", text, k, port, form.minor_rank - 1);
}

// The number of the run within the binding, for an access that takes it whole.
std::string run_number(const KernelForm& form, std::string_view port, Access access) {
  if (access == Access::run) return formatted("({}) / RUN", position(form, port, 0));
  return form.major_rank == 0 ? "run" : formatted("({}) / RUN + run", row_position(form, port));
}

// A complex array is bound as its parts, so that a run of it is one access too.
std::string_view bound_name(DType type) { return memory_name(part_type(type)); }

std::string_view binding_of(std::string_view port, const PortForm& input) {
  return input.in_place ? "output" : port;
}

std::string picker(std::string_view port, const PortForm& input) {
  const std::string body =
      is_complex(input.dtype)
          ? formatted("let parts = loadRun<2>(&{}, at);\n  return vec2(parts[0], parts[1])",
                      binding_of(port, input))
          : formatted("return {}[at]", port);
  return formatted("fn pick_{}(at: Index) -> {} {{\n  {};\n}}\n", port, memory_name(input.dtype),
                   body);
}

std::string complex_run_loader(const KernelForm& form, std::string_view port,
                               const PortForm& input) {
  const auto pair = [](std::size_t k) {
    return formatted("vec2(parts[{}], parts[{}])", 2 * k, 2 * k + 1);
  };
  return formatted(
      "fn load_{}(run: Index) -> array<{}, RUN> {{\n"
      "  let parts = loadRun<2 * RUN>(&{}, run);\n  return array({});\n}}\n",
      port, memory_name(input.dtype), binding_of(port, input), listed(form.run, pair));
}

std::string load(const KernelForm& form, std::string_view port, const PortForm& input) {
  if (input.given) return "given";
  if (input.table) return formatted("{}()", memory_name(input.dtype));
  const std::string_view binding = binding_of(port, input);
  const auto element = [&](std::size_t k) {
    const std::string place = position(form, port, k, input.access);
    if (is_complex(input.dtype)) return formatted("pick_{}({})", port, place);
    return input.positions ? formatted("i64({})", place) : formatted("{}[{}]", binding, place);
  };
  if (input.access == Access::repeat) return element(0);
  if (input.access == Access::gather || form.run == 1)
    return formatted("array({})", listed(form.run, element));
  if (input.whole_runs || is_complex(input.dtype)) {
    return formatted("load_{}({})", port, run_number(form, port, input.access));
  }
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
  return formatted("var<storage, read_write> output: array<{}>;\n", bound_name(output.dtype));
}

// The binding of an input, and the functions that read it.
std::string input_declarations(const KernelForm& form, std::string_view port,
                               const PortForm& input) {
  const std::string_view type = memory_name(input.dtype);
  if (input.given) return formatted("var<private> given: {};\n", type);
  if (input.positions) return {};
  std::string text;
  if (!input.in_place) {
    text = formatted("var<storage, read> {}: array<{}>;\n", port, bound_name(input.dtype));
  }
  const bool complex = is_complex(input.dtype);
  if (complex && (input.access == Access::dense || input.access == Access::run)) {
    return text + complex_run_loader(form, port, input);
  }
  if (complex || input.table) return text + picker(port, input);
  return input.whole_runs ? text + whole_run_loader(form, port, type) : text;
}

// Where a run passes the end, its first element takes the place of those that are missing.
std::string padding_replacement(const KernelForm& form, std::span<const PortForm> inputs) {
  std::string text;
  for (int k = 1; k < form.run; ++k) {
    text += formatted("  if run * RUN + {} >= params.minors {{\n", k);
    for (std::size_t number = 0; number < inputs.size(); ++number) {
      if (inputs[number].access == Access::repeat) continue;
      text += formatted("    inputs.{0}[{1}] = inputs.{0}[0];\n", input_name(number), k);
    }
    text += "  }\n";
  }
  return text;
}

// `value` as it is in memory; of a complex one, the two parts.
std::string stored_parts(std::string_view value, DType from, DType to) {
  return is_complex(to) ? formatted("{0}.x, {0}.y", value) : stored(value, from, to);
}

std::string element_store(std::string_view place, std::string_view value, DType from, DType to) {
  const std::string parts = stored_parts(value, from, to);
  return is_complex(to) ? formatted("storeRun(&output, {}, array({}))", place, parts)
                        : formatted("output[{}] = {}", place, parts);
}

}  // namespace

std::string stored(std::string_view value, DType from, DType to) {
  if (from == to && size_of(to) >= 4) return std::string(value);
  return formatted("{}({})", memory_name(to), value);
}

std::string update_function(Function function, DType type) {
  std::string element(bound_name(type));
  std::string body = element_store("at", "value.element", type, type);
  if (function != Function::scatter_store) {
    element = formatted("atomic<{}>", element);
    body = is_complex(type) ? "atomicAdd(&output[2 * at], value.element.x);\n"
                              "  atomicAdd(&output[2 * at + 1], value.element.y)"
                            : formatted("atomic{}(&output[at], value.element)",
                                        function == Function::scatter_add ? "Add" : "Max");
  }
  return formatted(
      "alias Element = {};\nstruct Value {{\n  position: i64,\n  element: Element,\n}}\n"
      "var<storage, read_write> output: array<{}>;\n"
      "fn update(value: Value) {{\n  let at = Index(value.position);\n  {};\n}}\n",
      register_name(type), element, body);
}

std::string unravel_functions(const KernelForm& form) {
  return unravel_function("major", form.major_rank) + unravel_function("minor", form.minor_rank) +
         (form.run > 1 && !form.whole_rows ? successor_function(form.minor_rank) : "");
}

std::string input_functions(const KernelForm& form, std::span<const PortForm> inputs,
                            bool hides_padding) {
  std::string bindings, members, loads;
  bool gathers = false;
  for (std::size_t number = 0; number < inputs.size(); ++number) {
    const PortForm& input = inputs[number];
    const std::string_view name = input_name(number), type = memory_name(input.dtype);
    bindings += input_declarations(form, name, input);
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
  const std::string fetched = hides_padding
                                  ? formatted("  var inputs = Inputs({});\n{}  return inputs;\n",
                                              loads, padding_replacement(form, inputs))
                                  : formatted("  return Inputs({});\n", loads);
  return bindings + formatted("struct Inputs {{\n{}}}\n", members) +
         formatted("fn fetch(major: Index, run: Index) -> Inputs {{\n{}{}}}\n",
                   index_declarations(form, gathers), fetched) +
         formatted("fn compute(inputs: Inputs) -> array<Value, RUN> {{\n  return array({});\n}}\n",
                   values);
}

std::string store_function(const KernelForm& form, const PortForm& output) {
  const std::string values = listed(form.run, [&](std::size_t k) {
    return stored_parts(formatted("values[{}]", k), form.value, output.dtype);
  });
  const std::string statement = form.run == 1
                                    ? element_store(position(form, "output", 0, output.access),
                                                    "values[0]", form.value, output.dtype)
                                    : formatted("storeRun(&output, {}, array({}))",
                                                run_number(form, "output", output.access), values);
  return output_binding(output) +
         formatted(
             "fn store(major: Index, run: Index, values: array<Value, RUN>) {{\n{}  {};\n}}\n",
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
    body +=
        formatted("  let column0 = unravel_minor(minor);\n  let result = finish(state);\n  {};\n",
                  element_store(position(form, "output", 0), "result", form.value, output.dtype));
  }
  return text +
         formatted("fn deliver(major: Index, minor: Index, slot: Index, state: State) {{\n{}}}\n",
                   body);
}

}  // namespace weft::arrays
