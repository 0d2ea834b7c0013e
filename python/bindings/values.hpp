#pragma once

#include <forward_list>
#include <optional>
#include <span>
#include <string>

#include "array/expression/value.hpp"
#include "module.hpp"

// Python's objects as the values that the library's table of functions takes, and back.

namespace weft::python {

using expression::Value;

/// Converts objects. Its values refer to no object, but their strings live only as long as it does.
class Reader {
 public:
  /// The value, or nothing for an object of an unknown type. Another library's array is copied.
  std::optional<Value> find(nb::handle object) { return find(object, 0); }
  /// The same, with a TypeError in place of nothing.
  Value read(nb::handle object) { return read(object, 0); }

 private:
  std::optional<Value> find(nb::handle object, int depth);
  Value read(nb::handle object, int depth);

  std::forward_list<std::string> texts_;
};

/// A Python or NumPy number as a value; nothing for any other object.
std::optional<Value> number_in(nb::handle object);

/// The object's class, as messages name it.
std::string class_name(nb::handle object);

/// An array from anything that `weft.asarray` takes.
Array to_array(nb::handle object);
/// A type from Weft's, NumPy's or Python's own, or from its name.
DType to_dtype(nb::handle object);
/// A real number; `role` names it in an error.
Number to_number(nb::handle object, const std::string& role);
/// A device or its id; none for None.
Device to_device(nb::handle object);
/// A file's name from a `str`, `bytes` or `os.PathLike`.
std::string to_path(nb::handle object);

/// The object for a function's result.
nb::object object_of(const Value& value);
/// A shape as a tuple.
nb::tuple tuple_of(std::span<const std::int64_t> shape);

}  // namespace weft::python
