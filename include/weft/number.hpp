#pragma once

#include <cstdint>
#include <type_traits>

#include "weft/dtype.hpp"

namespace weft {

/// A number that takes its type from where it is used, as a literal does.
class Number {
 public:
  /// Which accessor gives the exact value.
  enum class Kind : std::uint8_t { boolean, signed_integer, unsigned_integer, real };

  /// Holds `value` exactly.
  template <Element T>
  constexpr Number(T value) : real_(static_cast<double>(value)) {
    if constexpr (std::is_integral_v<T>) {
      integer_ = static_cast<std::uint64_t>(+value);
      kind_ = std::is_same_v<T, bool> ? Kind::boolean
              : std::is_signed_v<T>   ? Kind::signed_integer
                                      : Kind::unsigned_integer;
    }
  }

  /// The kind of C++ value that the number was made from.
  constexpr Kind kind() const { return kind_; }
  /// The value of a signed integer or a boolean.
  constexpr std::int64_t as_signed() const { return static_cast<std::int64_t>(integer_); }
  /// The value of an unsigned integer or a boolean.
  constexpr std::uint64_t as_unsigned() const { return integer_; }
  /// The nearest double, for any kind.
  constexpr double as_real() const { return real_; }

 private:
  Kind kind_ = Kind::real;
  std::uint64_t integer_ = 0;
  double real_;
};

}  // namespace weft
