#include "compiler/emit/hlsl/scalars.hpp"

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::emit {
namespace {

using namespace ir;

bool is_long(Scalar scalar) { return scalar == Scalar::i64 || scalar == Scalar::u64; }
bool is_narrow(Scalar scalar) { return is_integer(scalar) && bit_width(scalar) < 32; }

std::string prelude_call(Op op, Scalar scalar, const Operands& operands) {
  return call_of(formatted("{}_{}", name_of(op), name_of(scalar)), operands);
}

class HlslSyntax final : public ScalarSyntax {
 public:
  std::string cast(Scalar to, std::string_view value) const override {
    return is_narrow(to) ? formatted("wrap_{}({})", name_of(to), bare(value))
                         : formatted("{}({})", hlsl_type(to), bare(value));
  }

  std::string from_bits(Scalar real, Bits bits) const override {
    return is_half(real) ? formatted("{:#x}u", bits) : formatted("asfloat({:#x}u)", bits);
  }

 private:
  std::string function(Op op, Scalar /*scalar*/, const Operands& operands) const override {
    switch (op) {
      case Op::abs:
      case Op::min:
      case Op::max:
      case Op::round: return call_of(name_of(op), operands);
      case Op::fma: return call_of("mad", operands);
      case Op::count_one_bits: return call_of("countbits", operands);
      case Op::reverse_bits: return call_of("reversebits", operands);
      case Op::count_leading_zeros: return formatted("(31u - firstbithigh({}))", bare(operands[0]));
      default: return call_of(math_function(op), operands);
    }
  }
};

const HlslSyntax syntax;

std::string long_operation(Op op, Scalar scalar, const Operands& in) {
  const auto less = [&](std::size_t first) {
    return prelude_call(Op::less, scalar, {in[first], in[1 - first]});
  };
  switch (op) {
    case Op::bit_not:
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return apply_operator(op, in);
    case Op::equal: return call_of("all", {apply_operator(op, in)});
    case Op::not_equal: return call_of("any", {apply_operator(op, in)});
    case Op::less: return less(0);
    case Op::greater: return less(1);
    case Op::less_equal: return formatted("(!{})", less(1));
    case Op::greater_equal: return formatted("(!{})", less(0));
    case Op::abs: return is_signed(scalar) ? prelude_call(op, scalar, in) : in[0];
    case Op::negate:
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::shift_left: return prelude_call(op, Scalar::u64, in);
    default: return prelude_call(op, scalar, in);
  }
}

std::string double_operation(Op op, const Operands& in) {
  switch (op) {
    case Op::not_equal: return formatted("(!{})", prelude_call(Op::equal, Scalar::f64, in));
    case Op::greater: return prelude_call(Op::less, Scalar::f64, {in[1], in[0]});
    case Op::greater_equal: return prelude_call(Op::less_equal, Scalar::f64, {in[1], in[0]});
    default: return prelude_call(op, Scalar::f64, in);
  }
}

}  // namespace

std::string_view hlsl_type(Scalar scalar) {
  switch (scalar) {
    case Scalar::i32: return "int";
    case Scalar::u32: return "uint";
    case Scalar::f32: return "float";
    default: return name_of(scalar);
  }
}

// FXC reads -0 and subnormal numbers as 0.
std::string hlsl_literal(Scalar scalar, Bits bits) {
  if (bit_width(scalar) == 64) return formatted("uint2({:#x}u, {:#x}u)", bits & ~0U, bits >> 32);
  if (is_narrow(scalar)) {
    const Scalar wide = integer_of(32, is_signed(scalar));
    return syntax.literal(wide, encode_integer(wide, decode_integer(scalar, bits)));
  }
  const bool is_tiny = scalar == Scalar::f32 && bits != 0 && (bits & 0x7f800000) == 0;
  return is_tiny ? syntax.from_bits(scalar, bits) : syntax.literal(scalar, bits);
}

std::string hlsl_arithmetic(Op op, Scalar scalar, const Operands& operands) {
  if (is_long(scalar) && op != Op::select) return long_operation(op, scalar, operands);
  if (scalar == Scalar::f64 && op != Op::select) return double_operation(op, operands);
  const std::string text = syntax.arithmetic(op, scalar, operands);
  // DXC makes 64 bits of a choice between two literals without suffixes.
  return op == Op::select && is_signed(scalar) && !is_long(scalar) ? call_of("int", {text}) : text;
}

std::string hlsl_conversion(Scalar from, Scalar to, const std::string& value) {
  if (from == to || (is_long(from) && is_long(to))) return value;
  if (from == Scalar::f16) return call_of("f16tof32", {value});
  if (to == Scalar::f16) return call_of("f32tof16", {value});
  if (is_long(from) && to == Scalar::boolean) return formatted("any({} != 0u)", value);
  if ((is_long(from) && is_float(to)) || (is_long(to) && is_float(from)) ||
      (from == Scalar::f64 && to == Scalar::f32)) {
    return call_of(formatted("{}_of_{}", name_of(to), name_of(from)), {value});
  }
  if (is_long(from)) return syntax.cast(to, value + ".x");
  if (is_long(to)) {
    return is_signed(from) ? call_of("i64_of_i32", {value})
                           : formatted("uint2({}, 0u)", bare(value));
  }
  if (to == Scalar::boolean) {
    return hlsl_arithmetic(Op::not_equal, from, {value, hlsl_literal(from, 0)});
  }
  if (from == Scalar::f64) return syntax.cast(to, call_of("i64_of_f64", {value}) + ".x");
  if (from == Scalar::boolean) {
    return hlsl_arithmetic(Op::select, to,
                           {hlsl_literal(to, 0), hlsl_literal(to, encode_integer(to, 1)), value});
  }
  if (to == Scalar::f64) return formatted("f64_of(double({}))", bare(value));
  // A float is within the integer's range already.
  return syntax.cast(is_narrow(to) && is_float(from) ? integer_of(32, is_signed(to)) : to, value);
}

std::string hlsl_bitcast(Scalar from, Scalar to, const std::string& value) {
  const std::uint32_t bits = bit_width(to);
  if (from == to || bits == 64) return value;
  if (bits == 32) return call_of(formatted("as{}", hlsl_type(to)), {value});
  if (is_signed(from) == is_signed(to)) return value;
  return syntax.cast(integer_of(bits, is_signed(to)), value);
}

bool missing_from_hlsl(Op op, Scalar scalar) {
  const bool is_trigonometric = op >= Op::sin && op <= Op::cosh;
  const bool is_exponential = op == Op::exp || op == Op::exp2 || op == Op::log || op == Op::log2;
  return scalar == Scalar::f64 || !(is_trigonometric || is_exponential || op == Op::pow);
}

}  // namespace weft::emit
