#include "array/expression/literal.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "array/graph/types.hpp"
#include "base/misuse.hpp"
#include "weft/manipulation.hpp"

namespace weft::expression {
namespace {

constexpr std::string_view role = "an item of a list";

using Items = std::vector<const Value*>;

bool holds_arrays(const Value& value) {
  const auto* sequence = value.as<Sequence>();
  return sequence != nullptr ? std::ranges::any_of(sequence->items, holds_arrays)
                             : value.as<Array>() != nullptr;
}

void flatten(const Value& value, std::span<const std::int64_t> shape, Items& items) {
  const auto* sequence = value.as<Sequence>();
  if (sequence == nullptr && shape.empty()) return items.push_back(&value);
  if (sequence == nullptr || shape.empty() || std::ssize(sequence->items) != shape[0]) {
    fail(ErrorCode::invalid_argument, "the rows of a nested list differ in length");
  }
  for (const Value& item : sequence->items) flatten(item, shape.subspan(1), items);
}

DType natural_type(const Items& items) {
  DType type = items.empty() ? DType::f64 : DType::boolean;
  for (const Value* item : items) {
    const bool complex = item->as<Complex>() != nullptr;
    type =
        promote_types(type, complex ? DType::c128 : arrays::default_type(to_number(*item, role)));
  }
  return type;
}

template <class T>
void put(T value, std::byte* out) {
  std::memcpy(out, &value, sizeof value);
}

void put_real(double value, DType type, std::byte* out) {
  switch (type) {
    case DType::f16: return put(Half(value), out);
    case DType::bf16: return put(BFloat16(value), out);
    case DType::f32: return put(static_cast<float>(value), out);
    default: return put(value, out);
  }
}

void put_item(const Value& item, DType type, std::byte* out) {
  const DType part = arrays::part_type(type);
  if (const auto* number = item.as<Complex>()) {
    if (type == DType::boolean) return put(number->real != 0 || number->imaginary != 0, out);
    if (part == type) fail(Misuse::type, "a complex number is not a value of {}", name_of(type));
    put_real(number->real, part, out);
    put_real(number->imaginary, part, out + size_of(part));
  } else if (arrays::is_inexact(type)) {
    put_real(to_real(item, role), part, out);
  } else {
    const std::uint64_t bits = arrays::encode("asarray", to_number(item, role), type);
    std::memcpy(out, &bits, size_of(type));  // Every host is little-endian.
  }
}

}  // namespace

Array literal_array(const Value& value, std::optional<DType> dtype) {
  if (const auto* array = value.as<Array>()) {
    return dtype && dtype != array->dtype() ? astype(*array, *dtype) : *array;
  }
  if (holds_arrays(value)) {
    std::vector<Array> rows;
    for (const Value& row : value.as<Sequence>()->items) rows.push_back(literal_array(row, dtype));
    return stack(rows);
  }
  Shape shape;
  for (const Sequence* level = value.as<Sequence>(); level != nullptr;) {
    shape.push_back(std::ssize(level->items));
    level = level->items.empty() ? nullptr : level->items[0].as<Sequence>();
  }
  Items items;
  flatten(value, shape, items);
  const DType type = dtype ? *dtype : natural_type(items);
  std::vector<std::byte> bytes(items.size() * size_of(type));
  for (std::size_t i = 0; i < items.size(); ++i) {
    put_item(*items[i], type, bytes.data() + i * size_of(type));
  }
  return {bytes, type, shape};
}

}  // namespace weft::expression
