#include "compiler/ir/host_number.hpp"

#include <cmath>

#include "compiler/ir/scalar_ops.hpp"

namespace weft::ir {
namespace {

std::optional<Bits> integer_bits(Number number, Scalar scalar) {
  if (number.kind() == Number::Kind::real) {
    const double real = number.as_real();
    if (real != std::trunc(real) || real < -0x1p63 || real >= 0x1p64) return std::nullopt;
    number = real < 0 ? Number(static_cast<std::int64_t>(real))
                      : Number(static_cast<std::uint64_t>(real));
  }
  const bool is_negative = number.as_real() < 0;
  if (is_negative && !is_signed(scalar)) return std::nullopt;
  const std::uint64_t magnitude = is_negative ? ~number.as_unsigned() : number.as_unsigned();
  const std::uint32_t bits = bit_width(scalar) - (is_signed(scalar) ? 1 : 0);
  if (bits < 64 && magnitude >> bits != 0) return std::nullopt;
  return encode_integer(scalar, number.as_signed());
}

}  // namespace

std::optional<Bits> bits_of(Number number, Scalar scalar) {
  if (!is_float(scalar)) return integer_bits(number, scalar);
  const Bits bits = encode_real(scalar, number.as_real());
  return std::isfinite(decode_real(scalar, bits)) ? std::optional(bits) : std::nullopt;
}

}  // namespace weft::ir
