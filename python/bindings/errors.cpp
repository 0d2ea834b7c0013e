// `weft::Error`, as the exceptions that Python's users expect.

#include <cerrno>
#include <cstring>
#include <exception>
#include <string>
#include <string_view>

#include "base/misuse.hpp"
#include "module.hpp"

namespace weft::python {
namespace {

struct Classes {
  PyObject* axis;
  PyObject* compile;
  PyObject* device;
  PyObject* fault;
};

PyObject* define_class(nb::module_& module, const std::string& name, nb::handle bases,
                       const char* doc) {
  PyObject* type = PyErr_NewExceptionWithDoc(("weft." + name).c_str(), doc, bases.ptr(), nullptr);
  if (type == nullptr) throw nb::python_error();
  module.attr(name.c_str()) = nb::handle(type);
  return type;
}

PyObject* class_of(Misuse kind, const Classes& classes) {
  switch (kind) {
    case Misuse::type: return PyExc_TypeError;
    case Misuse::index: return PyExc_IndexError;
    case Misuse::axis: return classes.axis;
    default: return PyExc_OverflowError;
  }
}

// A message about a file ends with the system's own words.
PyObject* class_of_io(std::string_view message) {
  if (message.ends_with(std::strerror(ENOENT))) return PyExc_FileNotFoundError;
  return message.ends_with(std::strerror(EACCES)) ? PyExc_PermissionError : PyExc_OSError;
}

PyObject* class_of(const Error& error, const Classes& classes) {
  if (const auto* misuse = dynamic_cast<const MisuseError*>(&error)) {
    return class_of(misuse->kind(), classes);
  }
  switch (error.code()) {
    case ErrorCode::invalid_argument:
    case ErrorCode::limit_exceeded: return PyExc_ValueError;
    case ErrorCode::invalid_source: return classes.compile;
    case ErrorCode::unsupported: return PyExc_NotImplementedError;
    case ErrorCode::device_not_found:
    case ErrorCode::device_lost: return classes.device;
    case ErrorCode::out_of_memory: return PyExc_MemoryError;
    case ErrorCode::kernel_fault: return classes.fault;
    case ErrorCode::io: return class_of_io(error.what());
    default: return PyExc_RuntimeError;
  }
}

}  // namespace

void define_errors(nb::module_& module) {
  static Classes classes{
      define_class(module, "AxisError",
                   nb::make_tuple(nb::handle(PyExc_ValueError), nb::handle(PyExc_IndexError)),
                   "An axis that the array lacks."),
      define_class(module, "CompileError", PyExc_ValueError,
                   "A source is wrong. The message starts with file:line:column."),
      define_class(module, "DeviceError", PyExc_RuntimeError, "A device is absent, or lost."),
      define_class(module, "KernelFault", PyExc_RuntimeError,
                   "A kernel raced, strayed out of bounds or failed an assertion.")};
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*unused*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      // This replaces bytes that are not UTF-8, as a file's name or contents may have.
      PyErr_Format(class_of(error, classes), "%s", error.what());
    }
  });
}

}  // namespace weft::python
