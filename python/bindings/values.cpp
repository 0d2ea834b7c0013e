#include "values.hpp"

#include <nanobind/stl/string.h>

#include <utility>

#include "array/expression/literal.hpp"
#include "base/misuse.hpp"
#include "foreign.hpp"
#include "gil.hpp"

namespace weft::python {
namespace {

using expression::Complex;
using expression::Integer;
using expression::Scalar;
using expression::Sequence;

Integer integer_of(nb::handle object) {
  int overflow = 0;
  const std::int64_t small = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return small;
  const std::int64_t high = PyLong_AsLongLongAndOverflow((object >> nb::int_(64)).ptr(), &overflow);
  if (overflow != 0) fail(Misuse::overflow, "an integer of over 128 bits must be made a float");
  return (Integer{high} << 64) | PyLong_AsUnsignedLongLongMask(object.ptr());
}

std::optional<Value> python_number_in(nb::handle object) {
  PyObject* const raw = object.ptr();
  if (PyBool_Check(raw)) return Value{Scalar(raw == Py_True)};
  if (PyLong_Check(raw)) return Value{Scalar(integer_of(object))};
  if (PyFloat_Check(raw)) return Value{Scalar(PyFloat_AsDouble(raw))};
  if (!PyComplex_Check(raw)) return std::nullopt;
  return Value{Complex{PyComplex_RealAsDouble(raw), PyComplex_ImagAsDouble(raw)}};
}

bool is_sequence(nb::handle object) {
  return PyList_Check(object.ptr()) || PyTuple_Check(object.ptr()) || PyRange_Check(object.ptr());
}

// Python's `float`, or NumPy's `float32` or `dtype("float32")`.
std::optional<DType> foreign_dtype(nb::handle object) {
  if (!object.is_type() && !nb::hasattr(object, "isnative")) return std::nullopt;
  return expression::dtype_named(
      nb::cast<std::string>(object.attr(object.is_type() ? "__name__" : "name")));
}

Value read_slice(nb::handle slice) {
  const auto part = [&](const char* name) {
    const nb::object given = slice.attr(name);
    if (given.is_none()) return Value{};
    const nb::object index = nb::steal(PyNumber_Index(given.ptr()));
    if (!index.is_valid()) throw nb::python_error();
    return Value{Scalar(integer_of(index))};
  };
  return {expression::to_slice(part("start"), part("stop"), part("step"))};
}

}  // namespace

std::optional<Value> number_in(nb::handle object) {
  if (std::optional<Value> number = python_number_in(object)) return number;
  // NumPy's scalars are the buffers that have an `item` but no length.
  if (PyObject_CheckBuffer(object.ptr()) == 0 || nb::hasattr(object, "__len__") ||
      !nb::hasattr(object, "item")) {
    return std::nullopt;
  }
  return python_number_in(object.attr("item")());
}

std::string class_name(nb::handle object) { return nb::inst_name(object).c_str(); }

std::optional<Value> Reader::find(nb::handle object, int depth) {
  if (nb::isinstance<Array>(object)) return Value{nb::cast<const Array&>(object)};
  if (object.is_none()) return Value{};
  if (std::optional<Value> number = number_in(object)) return number;
  if (is_sequence(object)) {
    if (depth > max_dimensions) {
      fail(ErrorCode::limit_exceeded, "lists nest past the limit of {}", max_dimensions);
    }
    Sequence sequence{.is_list = !PyTuple_Check(object.ptr())};
    sequence.items.reserve(nb::len(object));
    for (const nb::handle item : object) sequence.items.push_back(read(item, depth + 1));
    return Value{std::move(sequence)};
  }
  if (PySlice_Check(object.ptr())) return read_slice(object);
  if (object.is(nb::ellipsis())) return Value{ellipsis};
  if (nb::isinstance<nb::str>(object)) {
    return Value{std::string_view(texts_.emplace_front(nb::cast<std::string>(object)))};
  }
  if (DType dtype{}; nb::try_cast(object, dtype, false)) return Value{dtype};
  if (const std::optional<DType> dtype = foreign_dtype(object)) return Value{*dtype};
  if (is_foreign(object)) return Value{copy_of_foreign(object)};
  return std::nullopt;
}

Value Reader::read(nb::handle object, int depth) {
  std::optional<Value> value = find(object, depth);
  if (!value) fail(Misuse::type, "Weft cannot take an object of type {}", class_name(object));
  return std::move(*value);
}

Array to_array(nb::handle object) {
  Reader reader;
  const Value value = reader.read(object);
  return unlocked([&] { return expression::literal_array(value); });
}

DType to_dtype(nb::handle object) { return expression::to_dtype(Reader().read(object), "'dtype'"); }

Number to_number(nb::handle object, const std::string& role) {
  return expression::to_number(Reader().read(object), role);
}

Device to_device(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::isinstance<Device>(object)) return nb::cast<Device>(object);
  if (!nb::isinstance<nb::str>(object)) {
    fail(Misuse::type, "a device must be a weft.Device or an id such as 'cuda', not a {}",
         class_name(object));
  }
  const auto id = nb::cast<std::string>(object);
  return unlocked([&] { return open_device(id); });
}

std::string to_path(nb::handle object) {
  PyObject* encoded = nullptr;  // This refuses a null character, which would cut the name short.
  if (PyUnicode_FSConverter(object.ptr(), static_cast<void*>(&encoded)) == 0) {
    throw nb::python_error();
  }
  return nb::steal<nb::bytes>(encoded).c_str();
}

nb::object object_of(const Value& value) {
  if (const auto* array = value.as<Array>()) return nb::cast(*array, nb::rv_policy::copy);
  if (const auto* dtype = value.as<DType>()) return nb::cast(*dtype);
  if (const auto* sequence = value.as<Sequence>()) {
    nb::list items;
    for (const Value& item : sequence->items) items.append(object_of(item));
    return nb::tuple(items);
  }
  const Number number = expression::to_number(value, "a result");
  switch (number.kind()) {
    case Number::Kind::boolean: return nb::bool_(number.as_unsigned() != 0);
    case Number::Kind::signed_integer: return nb::int_(number.as_signed());
    case Number::Kind::unsigned_integer: return nb::int_(number.as_unsigned());
    default: return nb::float_(number.as_real());
  }
}

nb::tuple tuple_of(std::span<const std::int64_t> shape) {
  nb::list lengths;
  for (const std::int64_t length : shape) lengths.append(length);
  return nb::tuple(lengths);
}

}  // namespace weft::python
