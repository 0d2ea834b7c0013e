#include "array/expression/value.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "array/expression/literal.hpp"
#include "base/misuse.hpp"
#include "weft/ops.hpp"

namespace weft::expression {
namespace {

constexpr auto numpy_types = std::to_array<std::pair<std::string_view, DType>>({
    {"bool_", DType::boolean},
    {"int8", DType::i8},
    {"uint8", DType::u8},
    {"int16", DType::i16},
    {"uint16", DType::u16},
    {"int32", DType::i32},
    {"uint32", DType::u32},
    {"int64", DType::i64},
    {"uint64", DType::u64},
    {"float16", DType::f16},
    {"bfloat16", DType::bf16},
    {"float32", DType::f32},
    {"float64", DType::f64},
    {"complex64", DType::c64},
    {"complex128", DType::c128},
    {"complex", DType::c128},
    {"int", DType::i64},
    {"float", DType::f64},
});

std::string describe(const Value& value) {
  if (const auto* scalar = value.as<Scalar>()) {
    if (const bool* truth = std::get_if<bool>(scalar)) return *truth ? "True" : "False";
    const bool real = std::holds_alternative<double>(*scalar);
    return formatted("the {} {}", real ? "float" : "integer", real_of(*scalar));
  }
  if (const auto* dtype = value.as<DType>()) return formatted("the type {}", name_of(*dtype));
  if (const auto* text = value.as<std::string_view>()) return formatted("the string '{}'", *text);
  if (const auto* sequence = value.as<Sequence>()) return sequence->is_list ? "a list" : "a tuple";
  if (value.as<Array>()) return "an array";
  if (value.as<Complex>()) return "a complex number";
  if (value.as<Slice>()) return "a slice";
  return value.as<None>() ? "None" : "'...'";
}

[[noreturn]] void refuse(const Value& value, std::string_view role, std::string_view wanted) {
  fail(Misuse::type, "{} must be {}, not {}", role, wanted, describe(value));
}

const Integer* integer_in(const Value& value) { return std::get_if<Integer>(value.as<Scalar>()); }

template <class T>
T to_fitting(const Value& value, std::string_view role) {
  const Integer* integer = integer_in(value);
  if (integer == nullptr) refuse(value, role, "an integer");
  if (*integer < std::numeric_limits<T>::min() || *integer > std::numeric_limits<T>::max()) {
    refuse(value, role, formatted("within the limit of {} bits", 8 * sizeof(T)));
  }
  return static_cast<T>(*integer);
}

template <class T>
std::vector<T> to_integers(const Value& value, std::string_view role) {
  const auto* sequence = value.as<Sequence>();
  if (sequence == nullptr) return {to_fitting<T>(value, role)};
  std::vector<T> integers;
  integers.reserve(sequence->items.size());
  for (const Value& item : sequence->items) integers.push_back(to_fitting<T>(item, role));
  return integers;
}

/// Python clamps a slice's integers, however large.
std::optional<std::int64_t> to_bound(const Value& value) {
  if (value.as<None>()) return std::nullopt;
  const Integer* integer = integer_in(value);
  if (integer == nullptr) refuse(value, "a part of a slice", "an integer or None");
  constexpr Integer most = std::numeric_limits<std::int64_t>::max();
  return static_cast<std::int64_t>(std::clamp(*integer, -most, most));
}

Selector to_selector(const Value& value) {
  if (const auto* slice = value.as<Slice>()) return *slice;
  if (value.as<None>()) return new_axis;
  if (value.as<Ellipsis>()) return ellipsis;
  if (value.as<Array>() || value.as<Sequence>()) return to_array(value, "an index");
  return to_integer(value, "an index");
}

}  // namespace

std::optional<DType> dtype_named(std::string_view name) {
  for (const auto& [numpy_name, dtype] : numpy_types) {
    if (name == numpy_name || name == name_of(dtype)) return dtype;
  }
  return std::nullopt;
}

Operand to_operand(const Value& value, std::string_view role) {
  if (const auto* array = value.as<Array>()) return *array;
  if (const auto* scalar = value.as<Scalar>()) return number_of(*scalar);
  if (const auto* number = value.as<Complex>()) {
    return Operand::complex_number(number->real, number->imaginary);
  }
  if (value.as<Sequence>()) return literal_array(value);
  refuse(value, role, "an array or a number");
}

Array to_array(const Value& value, std::string_view role) {
  return asarray(to_operand(value, role));
}

std::vector<Array> to_arrays(const Value& value, std::string_view role) {
  const auto* sequence = value.as<Sequence>();
  if (sequence == nullptr) refuse(value, role, "a tuple or a list of arrays");
  std::vector<Array> arrays;
  arrays.reserve(sequence->items.size());
  for (const Value& item : sequence->items) arrays.push_back(to_array(item, role));
  return arrays;
}

Number to_number(const Value& value, std::string_view role) {
  if (!value.as<Scalar>()) refuse(value, role, "a number");
  return number_of(*value.as<Scalar>());
}

double to_real(const Value& value, std::string_view role) {
  if (!value.as<Scalar>()) refuse(value, role, "a number");
  return real_of(*value.as<Scalar>());
}

std::string_view to_text(const Value& value, std::string_view role) {
  if (!value.as<std::string_view>()) refuse(value, role, "a string");
  return *value.as<std::string_view>();
}

bool to_flag(const Value& value, std::string_view role) {
  const auto* scalar = value.as<Scalar>();
  if (!scalar || std::holds_alternative<double>(*scalar)) refuse(value, role, "True or False");
  return real_of(*scalar) != 0;
}

DType to_dtype(const Value& value, std::string_view role) {
  if (const auto* dtype = value.as<DType>()) return *dtype;
  if (const auto* text = value.as<std::string_view>()) {
    if (const std::optional<DType> dtype = dtype_named(*text)) return *dtype;
  }
  refuse(value, role, "a type such as f32 or int64");
}

Shape to_shape(const Value& value, std::string_view role) {
  return to_integers<std::int64_t>(value, role);
}

int to_axis(const Value& value, std::string_view role) { return to_fitting<int>(value, role); }

std::vector<int> to_axes(const Value& value, std::string_view role) {
  return to_integers<int>(value, role);
}

Slice to_slice(const Value& start, const Value& stop, const Value& step) {
  return {to_bound(start), to_bound(stop), to_bound(step).value_or(1)};
}

std::vector<Selector> to_selectors(const Value& value) {
  const auto* tuple = value.as<Sequence>();
  if (tuple == nullptr || tuple->is_list) return {to_selector(value)};
  std::vector<Selector> indices;
  indices.reserve(tuple->items.size());
  for (const Value& item : tuple->items) indices.push_back(to_selector(item));
  return indices;
}

std::int64_t to_integer(const Value& value, std::string_view role) {
  return to_fitting<std::int64_t>(value, role);
}

}  // namespace weft::expression
