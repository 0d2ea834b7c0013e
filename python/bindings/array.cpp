// `DType`, and the attributes, operators and subscripts of `Array`.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <optional>
#include <string>

#include "array/expression/in_place.hpp"
#include "array/expression/operators.hpp"
#include "array/location.hpp"
#include "base/misuse.hpp"
#include "gil.hpp"
#include "values.hpp"
#include "weft/complex.hpp"
#include "weft/linalg.hpp"
#include "weft/manipulation.hpp"

namespace weft::python {
namespace {

using namespace nb::literals;

void define_dtype(nb::module_& module) {
  nb::enum_<DType> type(module, "DType", "The type of an array's elements.");
  for (const char* name :
       {"bool", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float16",
        "bfloat16", "float32", "float64", "complex64", "complex128"}) {
    type.value(name, expression::to_dtype({std::string_view(name)}, name));
  }
  type.def("__str__", [](nb::handle self) { return nb::getattr(self, "name"); })
      .def("__repr__", [](nb::handle self) { return nb::str("weft.{}").format(self.attr("name")); })
      .def_prop_ro(
          "itemsize", [](DType self) { return size_of(self); }, "The bytes of an element.");
}

// Nothing for an object that should be offered the operation itself.
std::optional<Value> operand_in(Reader& reader, nb::handle object) {
  std::optional<Value> value = reader.find(object);
  if (value && (value->as<expression::None>() || value->as<std::string_view>())) value.reset();
  return value;
}

Value operate(std::string_view symbol, const Value& left, const Value& right) {
  if (symbol != "@") return expression::binary_operator(symbol, left, right);
  return {matmul(expression::to_array(left, "the operand"),
                 expression::to_array(right, "the operand"))};
}

void define_binary(nb::class_<Array>& array, const std::string& name, const char* symbol,
                   bool reflected = false) {
  const auto body = [=](const Array& self, nb::handle other) -> nb::object {
    Reader reader;
    const std::optional<Value> operand = operand_in(reader, other);
    if (!operand) return nb::not_implemented();
    return object_of(unlocked([&] {
      return reflected ? operate(symbol, *operand, {self}) : operate(symbol, {self}, *operand);
    }));
  };
  array.def(("__" + name + "__").c_str(), body, nb::is_operator());
}

void define_arithmetic(nb::class_<Array>& array, const std::string& name, const char* symbol) {
  define_binary(array, name, symbol);
  define_binary(array, "r" + name, symbol, true);
  const auto body = [=](nb::pointer_and_handle<Array> self, nb::handle other) -> nb::object {
    Reader reader;
    const std::optional<Value> operand = operand_in(reader, other);
    if (!operand) return nb::not_implemented();
    unlocked([&] { expression::operate_in_place(symbol, *self.p, *operand); });
    return nb::borrow(self.h);
  };
  array.def(("__i" + name + "__").c_str(), body, nb::is_operator());
}

void define_operators(nb::class_<Array>& array) {
  using Names = std::initializer_list<std::pair<const char*, const char*>>;
  // clang-format off
  for (const auto& [name, symbol] : Names{
           {"add", "+"}, {"sub", "-"}, {"mul", "*"}, {"truediv", "/"}, {"floordiv", "//"},
           {"mod", "%"}, {"pow", "**"}, {"matmul", "@"}, {"and", "&"}, {"or", "|"}, {"xor", "^"},
           {"lshift", "<<"}, {"rshift", ">>"}}) {
    define_arithmetic(array, name, symbol);
  }
  // clang-format on
  for (const auto& [name, symbol] :
       Names{{"eq", "=="}, {"ne", "!="}, {"lt", "<"}, {"le", "<="}, {"gt", ">"}, {"ge", ">="}}) {
    define_binary(array, name, symbol);
  }
  const auto define_unary = [&](const char* name, Array (*apply)(const Operand&)) {
    array.def(name, [apply](const Array& self) { return unlocked([&] { return apply(self); }); });
  };
  define_unary("__neg__", negative);
  define_unary("__pos__", positive);
  define_unary("__invert__", invert);
  define_unary("__abs__", abs);
  array.attr("__hash__") = nb::none();
  // NumPy's operators then defer to these.
  array.attr("__array_priority__") = 100;
}

Array get_item(const Array& self, nb::handle key) {
  Reader reader;
  const Value index = reader.read(key);
  return unlocked([&] { return take_at(self, expression::to_selectors(index)); });
}

void set_item(const Array& self, nb::handle key, nb::handle given) {
  Reader reader;
  const Value index = reader.read(key), value = reader.read(given);
  const Unlocked guard;
  put_at(self, expression::to_selectors(index), expression::to_operand(value, "what is assigned"));
}

std::int64_t length_of(const Array& self) {
  if (self.ndim() == 0) fail(Misuse::type, "an array of shape () has no length");
  return self.shape()[0];
}

nb::object rows_of(nb::pointer_and_handle<Array> self) {
  length_of(*self.p);
  return nb::steal(PySeqIter_New(self.h.ptr()));
}

Device named_device(nb::handle device) {
  const Device found = to_device(device);
  if (!found) fail(Misuse::type, "a device is needed, not None");
  return found;
}

void define_placement(nb::class_<Array>& array) {
  array.def_prop_ro(
      "device",
      [](const Array& self) { return unlocked([&] { return arrays::expected_device(self); }); },
      "The device that the array, or what it is computed from, is on; or else the default one.");
  array.def(
      "eval",
      [](nb::pointer_and_handle<Array> self) {
        unlocked([&] { self.p->eval(); });
        return nb::borrow(self.h);
      },
      "Queue the work that computes this array, and return it.");
  array.def(
      "pin",
      [](nb::pointer_and_handle<Array> self, nb::handle device) {
        unlocked([&, target = named_device(device)] { self.p->pin(target); });
        return nb::borrow(self.h);
      },
      "device"_a, "Keep the elements on a device, and run there the expressions that read them.");
  array.def(
      "to_device",
      [](const Array& self, nb::handle device, nb::handle stream) {
        if (!stream.is_none()) fail(ErrorCode::invalid_argument, "to_device: takes no stream");
        return unlocked(
            [&, target = named_device(device)] { return arrays::to_device(self, target); });
      },
      "device"_a, nb::kw_only(), "stream"_a = nb::none(),
      "The same elements if they are on that device, or else a copy that is pinned there.");
}

nb::object namespace_of(const Array& /*self*/, const std::optional<std::string>& version) {
  nb::object weft = nb::module_::import_("weft");
  const auto newest = nb::cast<std::string>(weft.attr("__array_api_version__"));
  if (version && (!version->ends_with(".12") || *version < "2021.12" || *version > newest)) {
    fail(ErrorCode::invalid_argument, "the array API's version is 2021.12 to {}, not '{}'", newest,
         *version);
  }
  return weft;
}

}  // namespace

nb::class_<Array> define_array(nb::module_& module) {
  define_dtype(module);
  nb::class_<Array> array(module, "Array", nb::is_weak_referenceable(),
                          "A lazy n-dimensional array with NumPy's rules; `asarray` makes one.");
  const auto define_derived = [&](const char* name, Array (*derive)(const Array&)) {
    array.def_prop_ro(name,
                      [=](const Array& self) { return unlocked([&] { return derive(self); }); });
  };
  define_derived("T", transpose);
  define_derived("mT", matrix_transpose);
  define_derived("real", [](const Array& self) { return real(self); });
  define_derived("imag", [](const Array& self) { return imag(self); });
  array.def_prop_ro("dtype", &Array::dtype)
      .def_prop_ro("shape", [](const Array& self) { return tuple_of(self.shape()); })
      .def_prop_ro("ndim", &Array::ndim)
      .def_prop_ro("size", &Array::size)
      .def_prop_ro("nbytes", &Array::size_bytes)
      .def("__len__", length_of)
      .def("__iter__", rows_of)
      .def("__getitem__", get_item, "key"_a.none())
      .def("__setitem__", set_item, "key"_a.none(), "value"_a.none())
      .def("__array_namespace__", namespace_of, nb::kw_only(), "api_version"_a = nb::none());
  define_operators(array);
  define_placement(array);
  return array;
}

}  // namespace weft::python
