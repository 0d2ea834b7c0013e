#include "array/graph/types.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "base/misuse.hpp"
#include "weft/ops.hpp"

namespace weft::arrays {
namespace {

int value_bits(DType type) {
  return static_cast<int>(8 * size_of(type)) - (kind_of(type) == Kind::signed_integer ? 1 : 0);
}

std::uint64_t encode_real(Number number, DType type) {
  if (type == DType::f64) return std::bit_cast<std::uint64_t>(number.as_real());
  return std::bit_cast<std::uint32_t>(static_cast<float>(rounded_to(type, number.as_real())));
}

[[noreturn]] void fail_to_fit(std::string_view operation, Number number, DType type) {
  fail(Misuse::overflow, "{}: the number {} does not fit in {}", operation, text_of(number),
       name_of(type));
}

}  // namespace

Kind kind_of(DType type) {
  switch (type) {
    case DType::boolean: return Kind::boolean;
    case DType::u8:
    case DType::u16:
    case DType::u32:
    case DType::u64: return Kind::unsigned_integer;
    case DType::i8:
    case DType::i16:
    case DType::i32:
    case DType::i64: return Kind::signed_integer;
    case DType::c64:
    case DType::c128: return Kind::complex;
    default: return Kind::real;
  }
}

void refuse_complex(std::string_view operation, DType type) {
  if (is_complex(type)) fail(Misuse::type, "{}: not defined for type {}", operation, name_of(type));
}

DType part_type(DType type) {
  return type == DType::c64 ? DType::f32 : type == DType::c128 ? DType::f64 : type;
}

DType complex_type(DType type) {
  return part_type(real_type(type)) == DType::f64 ? DType::c128 : DType::c64;
}

std::string_view wgsl_name(DType type) {
  return type == DType::c64 ? "vec2<f32>" : type == DType::c128 ? "vec2<f64>" : name_of(type);
}

DType register_type(DType type) { return is_real(type) ? wide_type(type) : type; }

DType wide_type(DType type) {
  if (size_of(type) >= 4) return type;
  if (is_real(type)) return DType::f32;
  return kind_of(type) == Kind::signed_integer ? DType::i32 : DType::u32;
}

DType real_type(DType type) {
  if (is_inexact(type)) return type;
  if (size_of(type) == 1) return DType::f16;
  return size_of(type) == 2 ? DType::f32 : DType::f64;
}

DType default_type(Number number) {
  switch (number.kind()) {
    case Number::Kind::boolean: return DType::boolean;
    case Number::Kind::real: return DType::f64;
    default: return fits(number, DType::i64) ? DType::i64 : DType::u64;
  }
}

DType promote_weak(DType type, Number number) {
  const bool higher =
      number.kind() == Number::Kind::real ? !is_inexact(type) : type == DType::boolean;
  return higher ? default_type(number) : type;
}

bool fits(Number number, DType type) {
  if (!is_integer(type) || number.kind() == Number::Kind::real) return true;
  const bool negative = number.as_real() < 0;
  if (negative && kind_of(type) == Kind::unsigned_integer) return false;
  const std::uint64_t magnitude = negative ? ~number.as_unsigned() : number.as_unsigned();
  return static_cast<int>(std::bit_width(magnitude)) <= value_bits(type);
}

double rounded_to(DType type, double value) {
  if (type == DType::f16) return Half(value);
  if (type == DType::bf16) return BFloat16(value);
  return type == DType::f32 ? static_cast<float>(value) : value;
}

std::uint64_t encode(std::string_view operation, Number number, DType type) {
  if (type == DType::boolean) return number.as_real() != 0 ? 1 : 0;
  if (is_inexact(type)) return encode_real(number, part_type(type));
  Number whole = number;
  if (number.kind() == Number::Kind::real) {
    const double value = std::trunc(number.as_real());
    if (std::isnan(value) || value < -0x1p63 || value >= 0x1p64) {
      fail_to_fit(operation, number, type);
    }
    whole = value < 0 ? Number(static_cast<std::int64_t>(value))
                      : Number(static_cast<std::uint64_t>(value));
  }
  if (!fits(whole, type)) fail_to_fit(operation, number, type);
  return whole.as_unsigned();
}

std::string text_of(Number number) {
  switch (number.kind()) {
    case Number::Kind::real: return formatted("{}", number.as_real());
    case Number::Kind::signed_integer: return formatted("{}", number.as_signed());
    default: return formatted("{}", number.as_unsigned());
  }
}

}  // namespace weft::arrays

namespace weft {

DType promote_types(DType a, DType b) {
  using arrays::Kind;
  using arrays::kind_of;
  if (kind_of(a) > kind_of(b)) std::swap(a, b);
  if (a == b || a == DType::boolean) return b;
  if (kind_of(b) == Kind::complex) {
    return arrays::complex_type(promote_types(arrays::part_type(a), arrays::part_type(b)));
  }
  if (kind_of(a) == kind_of(b)) {
    if (size_of(a) == size_of(b)) return DType::f32;  // f16 and bf16
    return size_of(a) > size_of(b) ? a : b;
  }
  if (size_of(b) > size_of(a)) return b;
  if (kind_of(b) == Kind::real) return arrays::real_type(a);
  // An unsigned type, and a signed one that is no wider.
  switch (a) {
    case DType::u8: return DType::i16;
    case DType::u16: return DType::i32;
    case DType::u32: return DType::i64;
    default: return DType::f64;
  }
}

}  // namespace weft
