#include "compiler/emit/opencl/scalars.hpp"

#include <cmath>

#include "base/format.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::emit {

using namespace ir;

namespace {

std::string_view own_name(Scalar real) { return real == Scalar::f32 ? "float" : "double"; }

// Whether OpenCL C holds the type as a float, and not as bits.
bool is_native_float(Scalar scalar) { return is_float(scalar) && !is_half(scalar); }

}  // namespace

std::string OpenClSyntax::cast(Scalar to, std::string_view value) const {
  return formatted("(({}){})", name_of(to), value);
}

std::string OpenClSyntax::conversion(Scalar from, Scalar to, const std::string& value) const {
  if (from == Scalar::f16) return call_of("widen", {value});
  return to == Scalar::f16 ? call_of("to_f16", {value}) : cast(to, value);
}

std::string OpenClSyntax::bitcast(Scalar from, Scalar to, const std::string& value) const {
  if (is_native_float(to)) return call_of(formatted("as_{}", own_name(to)), {value});
  if (!is_native_float(from)) return cast(to, value);
  return call_of(
      formatted("as_{}{}", is_signed(to) ? "" : "u", from == Scalar::f32 ? "int" : "long"),
      {value});
}

// The macros are constant expressions, which a reinterpretation need not be.
std::string OpenClSyntax::from_bits(Scalar real, Bits bits) const {
  if (is_half(real)) return cast(real, formatted("{:#x}", bits));
  const double value = decode_real(real, bits);
  if (!std::isnan(value)) return cast(real, value < 0 ? "-INFINITY" : "INFINITY");
  const Scalar word = integer_of(bit_width(real), false);
  return bitcast(word, real, literal(word, bits));
}

std::string OpenClSyntax::half_operation(Op op, Operands operands) const {
  for (std::string& operand : operands) operand = call_of("widen", {operand});
  const std::string wide = arithmetic(op, Scalar::f32, operands);
  return is_comparison(op) ? wide : call_of("to_f16", {wide});
}

std::string OpenClSyntax::function(Op op, Scalar scalar, const Operands& operands) const {
  if (is_half(scalar)) return half_operation(op, operands);
  switch (op) {
    case Op::count_one_bits: return call_of("popcount", operands);
    case Op::count_leading_zeros: return call_of("clz", operands);
    case Op::reverse_bits: return call_of("reverse_bits", operands);
    case Op::frexp_fraction:
      return call_of(formatted("fraction_of_{}", own_name(scalar)), operands);
    case Op::frexp_exponent:
      return call_of(formatted("exponent_of_{}", own_name(scalar)), operands);
    default: break;
  }
  if (is_float(scalar)) return call_of(math_function(op), operands);
  if (bit_width(scalar) >= 32) return call_of(name_of(op), operands);
  // C may have promoted one of them, and then no overload is the best.
  return call_of(name_of(op), {cast(scalar, operands[0]), cast(scalar, operands[1])});
}

}  // namespace weft::emit
