#include "kernel.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <mutex>
#include <new>
#include <optional>
#include <utility>

#include "array/location.hpp"
#include "base/misuse.hpp"
#include "device/names.hpp"
#include "foreign.hpp"
#include "gil.hpp"
#include "values.hpp"
#include "weft/compile.hpp"
#include "weft/ops.hpp"

namespace weft::python {
namespace {

using namespace nb::literals;

bool is_list(nb::handle object) {
  return nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object);
}

void append_numbers(const Value& value, const std::string& role, std::vector<Number>& numbers) {
  const auto* sequence = value.as<expression::Sequence>();
  if (sequence == nullptr) return numbers.push_back(expression::to_number(value, role));
  for (const Value& item : sequence->items) append_numbers(item, role, numbers);
}

void add_variable(std::string name, nb::handle object, std::vector<Variable>& all) {
  if (name.size() > 1024) fail(ErrorCode::limit_exceeded, "an argument's members nest too deeply");
  const auto role = [&] { return "argument '" + name + "'"; };
  if (nb::isinstance<Array>(object)) {
    all.push_back({std::move(name), nb::borrow(object)});
  } else if (PyFloat_Check(object.ptr())) {
    all.push_back({std::move(name), Number(PyFloat_AsDouble(object.ptr()))});
  } else if (const std::optional<Value> number = number_in(object)) {
    all.push_back({name, expression::to_number(*number, role())});
  } else if (nb::isinstance<nb::bytes>(object)) {
    const auto bytes = nb::borrow<nb::bytes>(object);
    const auto* first = static_cast<const std::byte*>(bytes.data());
    all.push_back({std::move(name), std::vector(first, first + bytes.size())});
  } else if (nb::isinstance<nb::dict>(object)) {
    for (const auto& [member, value] : nb::borrow<nb::dict>(object)) {
      add_variable(formatted("{}.{}", name, nb::str(member).c_str()), value, all);
    }
  } else if (!is_list(object)) {
    all.push_back({std::move(name), nb::borrow(object)});
  } else if (nb::len(object) > 0 && nb::hasattr(object[0], "__dlpack__") && !number_in(object[0])) {
    for (std::size_t i = 0; i < nb::len(object); ++i) {
      add_variable(formatted("{}[{}]", name, i), object[i], all);
    }
  } else {
    std::vector<Number> numbers;
    append_numbers(Reader().read(object), role(), numbers);
    all.push_back({std::move(name), std::move(numbers)});
  }
}

// An array among a call's arguments.
struct Bound {
  Array array;
  bool foreign = false;  // Whether it is another library's.
  bool written = false;
  Array copy{};  // What the kernel gets in place of another library's array on another device.
};

Bound bound_for(const KernelSource& self, const std::string& name, nb::handle object) {
  if (nb::isinstance<Array>(object)) return {nb::cast<const Array&>(object)};
  if (!is_foreign(object)) {
    fail(Misuse::type,
         "argument '{}' must be an array, a number, a list, a dict or bytes, not a {}", name,
         class_name(object));
  }
  const bool written = self.writes(name);
  return {borrow_foreign(object, written), true, written};
}

// Other libraries' arrays in the host's memory have no say: they go wherever the kernel does.
Device device_for(const KernelSource& self, const std::vector<Bound>& arrays) {
  if (self.device) return self.device;
  Device chosen;
  for (const Bound& bound : arrays) {
    const Device own = arrays::settled_device_of(bound.array);
    if (!own) continue;
    if (own.info().backend != Backend::cpu) return own;
    if (!bound.foreign) chosen = own;
  }
  return chosen ? chosen : default_device();
}

// Called without the GIL.
Kernel compiled_for(KernelSource& self, const Device& device) {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  const auto found = std::ranges::find(self.compiled, device, &Kernel::device);
  if (found != self.compiled.end()) return *found;
  lock.unlock();
  Kernel kernel = device.kernel(self.text, self.options);
  lock.lock();
  return self.compiled.emplace_back(std::move(kernel));
}

void dispatch(const Kernel& kernel, const Grid& grid, const std::vector<Variable>& variables,
              std::vector<Bound>& arrays) {
  std::vector<Argument> arguments;
  arguments.reserve(variables.size());
  auto next = arrays.begin();
  for (const auto& [name, value] : variables) {
    if (const auto* number = std::get_if<Number>(&value)) {
      arguments.emplace_back(name, *number);
    } else if (const auto* numbers = std::get_if<std::vector<Number>>(&value)) {
      arguments.emplace_back(name, std::span(*numbers));
    } else if (const auto* bytes = std::get_if<std::vector<std::byte>>(&value)) {
      arguments.emplace_back(name, std::span(*bytes));
    } else {
      Bound& bound = *next++;
      if (bound.foreign && bound.array.device() != kernel.device()) {
        bound.copy = copy(bound.array);
      }
      arguments.emplace_back(name, bound.copy.valid() ? bound.copy : bound.array);
    }
  }
  kernel.run(grid, arguments);
  for (const Bound& bound : arrays) {
    if (bound.written && bound.copy.valid()) bound.array.assign(bound.copy);
  }
}

void run(KernelSource& self, const Grid& grid, const nb::dict& arguments) {
  const std::vector<Variable> variables = variables_of(arguments);
  std::vector<Bound> arrays;
  arrays.reserve(variables.size());
  for (const auto& [name, value] : variables) {
    if (const auto* object = std::get_if<nb::object>(&value)) {
      arrays.push_back(bound_for(self, name, *object));
    }
  }
  const Unlocked guard;
  dispatch(compiled_for(self, device_for(self, arrays)), grid, variables, arrays);
  arrays.clear();  // Giving memory back may wait for the kernel.
}

void call(KernelSource& self, const nb::tuple& arguments, nb::handle variables) {
  if (arguments.size() != 1) {
    fail(Misuse::type,
         "a kernel takes its number of invocations by position and its variables by name, not {} "
         "arguments by position",
         arguments.size());
  }
  run(self, {.threads = to_extent(arguments[0])},
      variables.is_none() ? nb::dict() : nb::borrow<nb::dict>(variables));
}

// A `__call__` would have its keywords taken out of one dict and put into another. The slot passes
// them on whole, to a function that turns errors into exceptions.
nb::handle call_function;

PyObject* call_slot(PyObject* self, PyObject* arguments, PyObject* variables) {
  return PyObject_CallFunctionObjArgs(call_function.ptr(), self, arguments,
                                      variables != nullptr ? variables : Py_None, nullptr);
}

void construct(KernelSource* self, nb::handle source, nb::handle device,
               const std::optional<std::string>& entry, const nb::dict& overrides,
               const nb::dict& types, const std::string& file, bool fast_math,
               const std::vector<std::string>& unchecked) {
  KernelSource made{.device = to_device(device)};
  if (nb::isinstance<nb::bytes>(source)) {
    const auto bytes = nb::borrow<nb::bytes>(source);
    made.text.assign(bytes.c_str(), bytes.size());
  } else if (!nb::try_cast(source, made.text)) {
    fail(Misuse::type, "Kernel: the source must be text, not a {}", class_name(source));
  }
  made.options = {
      .entry = entry.value_or(""), .file = file, .unchecked = unchecked, .fast_math = fast_math};
  for (const auto& [key, value] : overrides) {
    const std::string name = nb::str(key).c_str();
    made.options.overrides.push_back({name, to_number(value, "the override '" + name + "'")});
  }
  for (const auto& [name, type] : types) {
    const std::string spelling = nb::isinstance<nb::str>(type)
                                     ? nb::cast<std::string>(type)
                                     : std::string(name_of(to_dtype(type)));
    made.options.types.push_back({nb::str(name).c_str(), spelling});
  }
  made.reflection = unlocked([&] {
    return made.device ? compiled_for(made, made.device).reflection()
                       : reflect_source(made.text, made.options);
  });
  new (self) KernelSource(std::move(made));
}

nb::tuple reduce(const KernelSource& self) {
  nb::dict overrides, types;
  for (const auto& [name, value] : self.options.overrides) {
    overrides[name.c_str()] = object_of({expression::scalar_of(value)});
  }
  for (const auto& [name, type] : self.options.types) types[name.c_str()] = type;
  const nb::object make =
      nb::module_::import_("functools")
          .attr("partial")(nb::type<KernelSource>(),
                           "device"_a = self.device ? nb::cast(self.device) : nb::none(),
                           "entry"_a = self.options.entry, "overrides"_a = overrides,
                           "types"_a = types, "file"_a = self.options.file,
                           "fast_math"_a = self.options.fast_math,
                           "unchecked"_a = self.options.unchecked);
  return nb::make_tuple(make, nb::make_tuple(nb::bytes(self.text.data(), self.text.size())));
}

nb::dict declarations_of(const KernelSource& self) {
  nb::dict types;
  for (const BindingInfo& binding : self.reflection.bindings) {
    types[binding.name.c_str()] = binding.layout.type;
  }
  return types;
}

}  // namespace

bool KernelSource::writes(const std::string& name) const {
  const std::string full = detail::resolve_alias(reflection, name);
  const std::string_view variable = std::string_view(full).substr(0, full.find_first_of(".["));
  const auto found = std::ranges::find(reflection.bindings, variable, &BindingInfo::name);
  return found != reflection.bindings.end() && found->writes;
}

std::vector<Variable> variables_of(const nb::dict& arguments) {
  std::vector<Variable> all;
  all.reserve(arguments.size());
  for (const auto& [name, value] : arguments) add_variable(nb::cast<std::string>(name), value, all);
  return all;
}

Extent to_extent(nb::handle object) {
  if (std::int64_t count = 0; nb::try_cast(object, count, false)) return {count};
  Shape counts = expression::to_shape(Reader().read(object), "a kernel's size");
  if (counts.empty() || counts.size() > 3) {
    fail(ErrorCode::invalid_argument, "a kernel's size has 1 to 3 counts, not {}", counts.size());
  }
  counts.resize(3, 1);
  return {counts[0], counts[1], counts[2]};
}

void define_kernel(nb::module_& module) {
  call_function = nb::cpp_function(call, "self"_a, "arguments"_a, "variables"_a.none()).release();
  static const PyType_Slot slots[] = {{Py_tp_call, reinterpret_cast<void*>(call_slot)}, {}};
  nb::class_<KernelSource>(
      module, "Kernel", nb::type_slots(slots),
      "A compute kernel. It is checked at once, and compiled for a device when it first runs "
      "there:\n`device`, else that of its arrays, else the default one.\n\n"
      "`kernel(threads, **variables)` queues at least that many invocations.")
      .def("__init__", construct, "source"_a, nb::kw_only(), "device"_a = nb::none(),
           "entry"_a = nb::none(), "overrides"_a = nb::dict(), "types"_a = nb::dict(),
           "file"_a = "kernel.wgsl", "fast_math"_a = false, "unchecked"_a = nb::tuple())
      .def(
          "run_groups",
          [](KernelSource& self, nb::handle groups, const nb::kwargs& arguments) {
            run(self, {.groups = to_extent(groups)}, arguments);
          },
          nb::sig("def run_groups(self, groups: int | tuple, /, **variables) -> None"),
          "The same as a call, but counted in workgroups.")
      .def_prop_ro("variables", declarations_of, "The WGSL type of each variable that it takes.")
      .def_prop_ro("workgroup_size",
                   [](const KernelSource& self) {
                     const auto [x, y, z] = self.reflection.workgroup_size;
                     return nb::make_tuple(x, y, z);
                   })
      .def("__reduce__", reduce);
}

}  // namespace weft::python
