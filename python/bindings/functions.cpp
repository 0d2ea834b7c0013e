// The library's table of array functions, which the package gives Python's signatures; and files.

#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <string>
#include <vector>

#include "array/expression/literal.hpp"
#include "array/expression/lookup.hpp"
#include "base/format.hpp"
#include "foreign.hpp"
#include "gil.hpp"
#include "values.hpp"
#include "weft/elementwise_function.hpp"
#include "weft/npy.hpp"
#include "weft/npz.hpp"

namespace weft::python {
namespace {

using namespace nb::literals;

nb::object call(std::string_view name, const nb::args& positional, const nb::kwargs& named) {
  const expression::Function* function = expression::function_named(name);
  if (function == nullptr) fail(ErrorCode::invalid_argument, "there is no function '{}'", name);
  Reader reader;
  std::vector<Value> arguments;
  std::vector<std::string_view> keywords;
  arguments.reserve(positional.size() + named.size());
  for (const nb::handle argument : positional) arguments.push_back(reader.read(argument));
  for (const auto& [keyword, argument] : named) {
    keywords.push_back(nb::cast<std::string_view>(keyword));
    arguments.push_back(reader.read(argument));
  }
  return object_of(
      unlocked([&] { return expression::call_built_in(*function, arguments, keywords); }));
}

Array literal(nb::handle object, nb::handle dtype) {
  const auto type = dtype.is_none() ? std::nullopt : std::optional(to_dtype(dtype));
  Reader reader;
  // Here NumPy's scalars keep their types.
  const Value value = is_foreign(object) ? Value{copy_of_foreign(object)} : reader.read(object);
  return unlocked([&] { return expression::literal_array(value, type); });
}

// It remembers its source, to be pickled.
struct OwnFunction {
  OwnFunction(const std::string& text, const std::optional<std::string>& entry)
      : source(text), function(text, {.entry = entry.value_or("")}) {}

  std::string source;
  ElementwiseFunction function;
};

Array call_own(const OwnFunction& self, const nb::args& given) {
  Reader reader;
  const Value arguments = reader.read(given);
  const Unlocked guard;
  std::vector<Operand> operands;
  for (const Value& argument : arguments.as<expression::Sequence>()->items) {
    operands.push_back(expression::to_operand(argument, "an argument"));
  }
  return self.function.call(operands);
}

void define_files(nb::module_& module) {
  module.def("load", [](nb::handle path) {
    return unlocked([name = to_path(path)] { return load(name); });
  });
  module.def("save", [](nb::handle path, const Array& array) {
    unlocked([&, name = to_path(path)] { save(name, array); });
  });
  module.def("load_npz", [](nb::handle path) {
    return unlocked([name = to_path(path)] { return load_npz(name); });
  });
  module.def("save_npz", [](nb::handle path, const NamedArrays& arrays, bool compressed) {
    unlocked([&, name = to_path(path)] { save_npz(name, arrays, {compressed}); });
  });
}

}  // namespace

void define_functions(nb::module_& module) {
  const auto released = nb::call_guard<Unlocked>();
  module.def("call", call)
      .def("literal", literal, "obj"_a.none(), "dtype"_a.none())
      .def("to_dtype", to_dtype, "dtype"_a.none());
  define_files(module);
  module.attr("max_dimensions") = max_dimensions;

  nb::class_<OwnFunction>(
      module, "ElementwiseFunction",
      "A WGSL function of scalars as a function of arrays, which broadcasts and fuses.")
      .def(nb::init<const std::string&, const std::optional<std::string>&>(), "source"_a,
           "entry"_a = nb::none(), released)
      .def("__call__", call_own)
      .def("__reduce__", [](const OwnFunction& self) {
        return nb::make_tuple(nb::type<OwnFunction>(),
                              nb::make_tuple(self.source, self.function.name()));
      });
}

}  // namespace weft::python
