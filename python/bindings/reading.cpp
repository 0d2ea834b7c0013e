// An array's elements as Python's numbers, text, pickles and NumPy's arrays.

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <cstring>
#include <new>
#include <optional>
#include <string>

#include "array/graph/geometry.hpp"
#include "array/graph/types.hpp"
#include "array/printing.hpp"
#include "base/misuse.hpp"
#include "foreign.hpp"
#include "gil.hpp"
#include "host_types.hpp"
#include "values.hpp"

namespace weft::python {
namespace {

using namespace nb::literals;

nb::object number_at(DType type, const std::byte* bytes) {
  if (type == DType::boolean) return nb::bool_(*bytes != std::byte{0});
  return with_scalar(type, [&]<class T>(T /*tag*/) -> nb::object {
    T parts[2] = {};
    std::memcpy(static_cast<void*>(parts), bytes, size_of(type));
    if constexpr (std::is_integral_v<T>) {
      return nb::int_(+parts[0]);
    } else {
      if (arrays::is_complex(type)) return nb::steal(PyComplex_FromDoubles(parts[0], parts[1]));
      return nb::float_(static_cast<double>(parts[0]));
    }
  });
}

// Advances `bytes` past the elements that it takes.
nb::object nested(DType type, std::span<const std::int64_t> shape, const std::byte*& bytes) {
  if (shape.empty()) return number_at(type, std::exchange(bytes, bytes + size_of(type)));
  nb::list rows;
  for (std::int64_t row = 0; row < shape[0]; ++row) {
    rows.append(nested(type, shape.subspan(1), bytes));
  }
  return rows;
}

nb::object read_nested(const Array& self, std::span<const std::int64_t> shape) {
  const HostMemory memory = unlocked([&] { return host_copy(self); });
  const std::byte* bytes = bytes_of(memory).data();
  return nested(memory.dtype, shape, bytes);
}

nb::object item_of(const Array& self) {
  if (self.size() != 1) {
    fail(ErrorCode::invalid_argument, "an array of shape {} is not one number",
         arrays::text_of(self.shape()));
  }
  return read_nested(self, {});
}

nb::object index_of(const Array& self) {
  if (self.ndim() != 0 || !arrays::is_integer(self.dtype())) {
    fail(Misuse::type, "only an integer array of shape () is an index, not {} of shape {}",
         name_of(self.dtype()), arrays::text_of(self.shape()));
  }
  return item_of(self);
}

std::string text_of(const Array& self) {
  return unlocked([&] { return arrays::array_text(self); });
}

nb::object representation_of(const Array& self) {
  const nb::object text = nb::cast(text_of(self)).attr("replace")("\n ", "\n       ");
  if (self.size() > 0) return nb::str("Array({}, dtype={})").format(text, self.dtype());
  return nb::str("Array([], shape={}, dtype={})").format(tuple_of(self.shape()), self.dtype());
}

nb::object format_of(const Array& self, const nb::str& specification) {
  const nb::object shown =
      self.ndim() == 0 && nb::len(specification) > 0 ? item_of(self) : nb::cast(text_of(self));
  return shown.attr("__format__")(specification);
}

void read_into(const Array& self, nb::handle buffer) {
  const HostMemory memory = memory_of(buffer, PyBUF_WRITABLE | PyBUF_C_CONTIGUOUS);
  unlocked([&] { self.read_bytes(bytes_of(memory)); });
}

nb::object numpy_of(nb::pointer_and_handle<Array> self, nb::handle dtype,
                    std::optional<bool> copy) {
  const nb::object numpy = nb::module_::import_("numpy");
  if (copy == false) {
    return numpy.attr("asarray")(numpy.attr("from_dlpack")(self.h, "copy"_a = false), dtype,
                                 "copy"_a = false);
  }
  const nb::object bytes = numpy.attr("empty")(self.p->size_bytes(), "uint8");
  read_into(*self.p, bytes);
  const nb::object elements = bytes.attr("view")(nb::str(nb::cast(self.p->dtype())));
  return numpy.attr("asarray")(elements.attr("reshape")(tuple_of(self.p->shape())), dtype);
}

nb::tuple state_of(const Array& self) {
  const nb::object bytes =
      nb::steal(PyByteArray_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(self.size_bytes())));
  if (!bytes.is_valid()) throw nb::python_error();
  read_into(self, bytes);
  return nb::make_tuple(self.dtype(), tuple_of(self.shape()), bytes);
}

void restore(Array& self, const nb::tuple& state) {
  const Shape shape = expression::to_shape(Reader().read(state[1]), "a pickled shape");
  new (&self) Array(bytes_of(memory_of(state[2], PyBUF_C_CONTIGUOUS)), to_dtype(state[0]), shape);
}

}  // namespace

void define_reading(nb::class_<Array>& array) {
  for (const char* type : {"bool", "int", "float", "complex"}) {
    const auto convert = [type](const Array& self) {
      return nb::module_::import_("builtins").attr(type)(item_of(self));
    };
    array.def(formatted("__{}__", type).c_str(), convert);
  }
  array.def("item", item_of, "Wait, and return the one element as a Python number.")
      .def(
          "tolist", [](const Array& self) { return read_nested(self, self.shape()); },
          "Wait, and return the elements as nested lists.")
      .def("__index__", index_of)
      .def("__str__", text_of)
      .def("__repr__", representation_of)
      .def("__format__", format_of)
      .def("__array__", numpy_of, "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__getstate__", state_of)
      .def("__setstate__", restore);
}

}  // namespace weft::python
