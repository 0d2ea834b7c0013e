#include "weft/dtype.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

namespace weft {
namespace {

struct TypeFacts {
  std::string_view name;
  std::size_t size;
};

constexpr TypeFacts facts[] = {{"bool", 1}, {"i8", 1},  {"u8", 1},  {"i16", 2}, {"u16", 2},
                               {"i32", 4},  {"u32", 4}, {"i64", 8}, {"u64", 8}, {"f16", 2},
                               {"bf16", 2}, {"f32", 4}, {"f64", 8}, {"c64", 8}, {"c128", 16}};
static_assert(std::size(facts) == static_cast<std::size_t>(DType::c128) + 1);

// Rounds once, straight from the double: going through a float would round twice.
std::uint16_t narrow(double value, int fraction_bits) {
  const int bias = (1 << (14 - fraction_bits)) - 1;
  const std::uint64_t infinity = std::uint64_t{0x7fff} >> fraction_bits << fraction_bits;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const auto sign = static_cast<std::uint16_t>(bits >> 48 & 0x8000);
  if (std::isnan(value)) return sign | infinity | 1U << (fraction_bits - 1);

  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  const int stored = std::max(exponent, 1 - bias);
  const int dropped = 52 - fraction_bits + stored - exponent;
  if (dropped > 53) return sign;
  const std::uint64_t significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
  const std::uint64_t rounded =
      (significand + (1ULL << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
  // The leading bit of a normal significand adds the last 1 to the exponent field.
  const auto field = static_cast<std::uint64_t>(stored + bias - 1) << fraction_bits;
  return sign | std::min(field + rounded, infinity);
}

}  // namespace

std::string_view name_of(DType type) { return facts[static_cast<std::size_t>(type)].name; }

std::size_t size_of(DType type) { return facts[static_cast<std::size_t>(type)].size; }

Half::Half(double value) : bits(narrow(value, 10)) {}

Half::operator float() const {
  const std::uint32_t magnitude = bits & 0x7fffU;
  const float value = magnitude >= 0x7c00 ? std::bit_cast<float>(0x7f800000U | magnitude << 13)
                                          : std::bit_cast<float>(magnitude << 13) * 0x1p112F;
  return (bits & 0x8000U) != 0 ? -value : value;
}

BFloat16::BFloat16(double value) : bits(narrow(value, 7)) {}

BFloat16::operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16); }

}  // namespace weft
