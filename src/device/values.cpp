#include "device/values.hpp"

#include <cmath>
#include <cstring>
#include <limits>
#include <utility>

#include "base/format.hpp"

namespace weft::detail {
namespace {

template <class T>
bool store(T value, std::byte* bytes) {
  std::memcpy(bytes, &value, sizeof value);
  return true;
}

template <class T>
bool store_integer(const Number& number, std::byte* bytes) {
  if (number.kind() == Number::Kind::signed_integer) {
    return std::in_range<T>(number.as_signed()) && store(static_cast<T>(number.as_signed()), bytes);
  }
  if (number.kind() != Number::Kind::real) {
    return std::in_range<T>(number.as_unsigned()) &&
           store(static_cast<T>(number.as_unsigned()), bytes);
  }
  const double value = number.as_real();
  const double end = std::ldexp(1.0, std::numeric_limits<T>::digits);
  return value == std::trunc(value) && value < end && value >= (std::is_signed_v<T> ? -end : 0) &&
         store(static_cast<T>(value), bytes);
}

template <class T>
bool store_real(const Number& number, std::byte* bytes) {
  const auto rounded = static_cast<T>(number.as_real());
  const bool overflows = std::isinf(static_cast<double>(rounded)) && !std::isinf(number.as_real());
  return !overflows && store(rounded, bytes);
}

}  // namespace

bool store_number(const Number& number, DType type, std::byte* bytes) {
  switch (type) {
    case DType::boolean:
      return (number.as_real() == 0 || number.as_real() == 1) &&
             store(number.as_real() == 1, bytes);
    case DType::i8: return store_integer<std::int8_t>(number, bytes);
    case DType::u8: return store_integer<std::uint8_t>(number, bytes);
    case DType::i16: return store_integer<std::int16_t>(number, bytes);
    case DType::u16: return store_integer<std::uint16_t>(number, bytes);
    case DType::i32: return store_integer<std::int32_t>(number, bytes);
    case DType::u32: return store_integer<std::uint32_t>(number, bytes);
    case DType::i64: return store_integer<std::int64_t>(number, bytes);
    case DType::u64: return store_integer<std::uint64_t>(number, bytes);
    case DType::f16: return store_real<Half>(number, bytes);
    case DType::bf16: return store_real<BFloat16>(number, bytes);
    case DType::f32: return store_real<float>(number, bytes);
    case DType::f64: return store_real<double>(number, bytes);
    case DType::c64:
    case DType::c128: break;  // No variable of a kernel is complex.
  }
  return false;
}

std::uint64_t scalar_count(const Layout& layout) {
  if (layout.kind == Layout::Kind::scalar) return 1;
  if (layout.kind == Layout::Kind::array) return layout.count * scalar_count(layout.parts[0]);
  std::uint64_t count = 0;
  for (const Layout& member : layout.parts) count += scalar_count(member);
  return count;
}

const Layout* store_numbers(std::span<const Number>& numbers, const Layout& layout,
                            std::byte* bytes) {
  if (layout.kind == Layout::Kind::scalar) {
    if (!store_number(numbers.front(), layout.scalar, bytes)) return &layout;
    numbers = numbers.subspan(1);
  } else if (layout.kind == Layout::Kind::array) {
    for (std::uint64_t i = 0; layout.count == 0 ? !numbers.empty() : i < layout.count; ++i) {
      const Layout* unfit = store_numbers(numbers, layout.parts[0], bytes + i * layout.stride);
      if (unfit != nullptr) return unfit;
    }
  } else {
    for (const Layout& member : layout.parts) {
      if (const Layout* unfit = store_numbers(numbers, member, bytes + member.offset)) return unfit;
    }
  }
  return nullptr;
}

std::string text_of(const Number& number) {
  if (number.kind() == Number::Kind::real) return formatted("{}", number.as_real());
  if (number.kind() == Number::Kind::signed_integer) return formatted("{}", number.as_signed());
  return formatted("{}", number.as_unsigned());
}

}  // namespace weft::detail
