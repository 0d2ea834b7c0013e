#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace weft {

/// The type of one element of an array or a buffer.
enum class DType : std::uint8_t {
  boolean,
  i8,
  u8,
  i16,
  u16,
  i32,
  u32,
  i64,
  u64,
  f16,
  bf16,
  f32,
  f64,
  c64,  ///< A complex number: two f32, the real part first.
  c128  ///< The same, of two f64.
};

/// The type's spelling, which is WGSL's where it has one: "f32", "bool", "c64".
std::string_view name_of(DType type);

/// The bytes that one element takes.
std::size_t size_of(DType type);

/// An IEEE 754 binary16 value, for storage; compute on it as a float.
struct Half {
  std::uint16_t bits = 0;  ///< The encoding.

  Half() = default;
  /// Rounds to the nearest value, ties to even.
  explicit Half(double value);
  /// Widens exactly.
  operator float() const;
};

/// A bfloat16 value (the upper half of a float), for storage; compute on it as a float.
struct BFloat16 {
  std::uint16_t bits = 0;  ///< The encoding.

  BFloat16() = default;
  /// Rounds to the nearest value, ties to even.
  explicit BFloat16(double value);
  /// Widens exactly.
  operator float() const;
};

/// A C++ number that has a `DType`.
template <class T>
concept Element =
    (std::is_arithmetic_v<T> && sizeof(T) <= 8) || std::is_same_v<std::remove_cv_t<T>, Half> ||
    std::is_same_v<std::remove_cv_t<T>, BFloat16>;

/// `std::complex<float>` or `std::complex<double>`, known without including <complex>.
template <class T>
concept ComplexElement =
    std::is_floating_point_v<typename T::value_type> && Element<typename T::value_type> &&
    sizeof(T) == 2 * sizeof(typename T::value_type) && requires(const T value) {
      value.real();
      value.imag();
    };

/// A C++ type that an array can hold.
template <class T>
concept ArrayElement = Element<T> || ComplexElement<T>;

/// The `DType` of a C++ type.
template <ArrayElement T>
constexpr DType dtype_of() {
  using Plain = std::remove_cv_t<T>;
  if constexpr (std::is_same_v<Plain, bool>) {
    return DType::boolean;
  } else if constexpr (std::is_same_v<Plain, Half>) {
    return DType::f16;
  } else if constexpr (std::is_same_v<Plain, BFloat16>) {
    return DType::bf16;
  } else if constexpr (ComplexElement<Plain>) {
    return sizeof(T) == 8 ? DType::c64 : DType::c128;
  } else if constexpr (std::is_floating_point_v<Plain>) {
    return sizeof(T) == 4 ? DType::f32 : DType::f64;
  } else if constexpr (sizeof(T) == 1) {
    return std::is_signed_v<T> ? DType::i8 : DType::u8;
  } else if constexpr (sizeof(T) == 2) {
    return std::is_signed_v<T> ? DType::i16 : DType::u16;
  } else if constexpr (sizeof(T) == 4) {
    return std::is_signed_v<T> ? DType::i32 : DType::u32;
  } else {
    return std::is_signed_v<T> ? DType::i64 : DType::u64;
  }
}

}  // namespace weft
