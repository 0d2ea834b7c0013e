#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weft/dtype.hpp"

namespace weft::conformance {

/// Elements of one type on the host, in C order.
struct Values {
  DType type = DType::u32;
  std::vector<std::int64_t> shape;  ///< Empty for a plain list.
  std::vector<std::byte> bytes;

  std::size_t size() const { return bytes.size() / size_of(type); }
  /// The encoding of element `i`, extended with zeros.
  std::uint64_t bits(std::size_t i) const;
  /// The double nearest to element `i`.
  double real(std::size_t i) const;
  /// Element `i` with all its digits.
  std::string text(std::size_t i) const;

  /// Appends the element whose encoding is the low bits of `bits`.
  void push_bits(std::uint64_t bits);
  /// Appends `value`, rounded to a float type or truncated to an integer.
  void push_real(double value);
  /// Appends a number in decimal or hexadecimal, `nan`, `inf`, or an integer type's `min` or `max`.
  void push_text(std::string_view text);
};

bool is_float(DType type);
bool is_signed_integer(DType type);
/// The types that a name, "integers" or "floats" stands for.
std::vector<DType> types_named(std::string_view name);

/// The number of edge values that each type has: zeros, extremes, subnormals, NaN and so on.
inline constexpr std::size_t edge_count = 32;

/// Where `edge_values` puts the edges, before the random values that fill the rest.
enum class Edges : std::uint8_t {
  once,    ///< Each of them.
  finite,  ///< Each of them, with zero for NaN and the infinities.
  left,    ///< With `right`, every pair of them.
  right,
};

/// `count` values that start with the type's edge values. The same seed gives the same values.
Values edge_values(DType type, std::size_t count, Edges edges, std::uint64_t seed);

/// `count` values from `low` up to `high`, which are rounded down if `whole`.
Values random_values(DType type, std::size_t count, double low, double high, bool whole,
                     std::uint64_t seed);

/// How far a float may be from the expected one. With no tolerance even a zero's sign must agree;
/// any NaN always stands for any other.
struct Tolerance {
  double ulps = 0;
  double scale = 0;  ///< The least magnitude at which a unit is measured, for sums that cancel.
  /// Whether the device may take subnormal numbers, other than f16's, for zero. `require_same` then
  /// accepts zero for one, and anything in a row that has one among its inputs.
  bool flushes = false;
};

/// The indices at which two lists of one type and size differ.
std::vector<std::size_t> differences(const Values& actual, const Values& expected,
                                     Tolerance tolerance);

/// A named input, which `require_same` quotes.
struct NamedValues {
  std::string name;
  Values values;
};

/// Throws a `Failure` with the first element that differs, and the elements of those `inputs` that
/// have one for each row of `expected`.
void require_same(std::string_view name, const Values& actual, const Values& expected,
                  Tolerance tolerance = {}, const std::vector<NamedValues>& inputs = {});

/// `require_same`, for u32.
void require_words(std::string_view name, std::span<const std::uint32_t> actual,
                   const std::vector<std::uint32_t>& expected);

}  // namespace weft::conformance
