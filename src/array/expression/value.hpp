#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "array/expression/scalar.hpp"
#include "weft/array.hpp"
#include "weft/indexing.hpp"

namespace weft::expression {

struct Value;

/// Python's None.
struct None {};

/// A tuple or a list.
struct Sequence {
  std::vector<Value> items;
  bool is_list = false;
  std::vector<std::string_view> fields{};  ///< The items' names as attributes, if they have any.
};

/// One of Python's complex numbers.
struct Complex {
  double real = 0;
  double imaginary = 0;
};

/// Anything that a part of an expression can stand for.
struct Value {
  std::variant<None, Scalar, Array, DType, std::string_view, Sequence, Slice, Ellipsis, Complex>
      content;

  /// The content if it is a `T`, else null.
  template <class T>
  const T* as() const {
    return std::get_if<T>(&content);
  }
};

/// The type that Weft ("f32"), NumPy ("float32") or Python ("float") calls `name`.
std::optional<DType> dtype_named(std::string_view name);

// Each conversion fails with a message that starts with `role`, such as "sum: 'axis'".

/// An array, a weak number, or the array that a sequence of those spells.
Operand to_operand(const Value& value, std::string_view role);
/// As `to_operand`, with a number as an array of no dimensions.
Array to_array(const Value& value, std::string_view role);
/// The items of a tuple or a list, each as `to_array` gives it.
std::vector<Array> to_arrays(const Value& value, std::string_view role);
Number to_number(const Value& value, std::string_view role);
double to_real(const Value& value, std::string_view role);
/// A string, such as "same", without its quotes.
std::string_view to_text(const Value& value, std::string_view role);
bool to_flag(const Value& value, std::string_view role);
DType to_dtype(const Value& value, std::string_view role);
/// One integer, or a sequence of them.
Shape to_shape(const Value& value, std::string_view role);
int to_axis(const Value& value, std::string_view role);
/// One axis, or a sequence of them.
std::vector<int> to_axes(const Value& value, std::string_view role);
/// A slice from three integers, any of which may be None.
Slice to_slice(const Value& start, const Value& stop, const Value& step);
/// The items of a subscript.
std::vector<Selector> to_selectors(const Value& value);
/// An integer, such as a position in a tuple.
std::int64_t to_integer(const Value& value, std::string_view role);

}  // namespace weft::expression
