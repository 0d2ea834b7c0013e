#include "compiler/emit/c/scalars.hpp"

#include <cmath>

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::emit {

using namespace ir;

namespace {

std::string real_literal(Scalar scalar, double value) {
  const bool is_single = scalar == Scalar::f32;
  std::string text =
      is_single ? formatted("{}", static_cast<float>(value)) : formatted("{}", value);
  if (text.find_first_of(".e") == std::string::npos) text += ".0";
  if (is_single) text += 'f';
  return std::signbit(value) ? formatted("({})", text) : text;
}

}  // namespace

bool has_operator(Op op, Scalar scalar) {
  return op <= Op::greater_equal && (op != Op::remainder || !is_float(scalar));
}

std::string apply_operator(Op op, const Operands& operands) {
  static constexpr std::string_view symbols[] = {"-", "~",  "+",  "-",  "*",  "/", "%",  "&", "|",
                                                 "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">="};
  const std::string_view symbol =
      symbols[static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::negate)];
  return operands.size() == 1 ? formatted("({}{})", symbol, operands[0])
                              : formatted("({} {} {})", operands[0], symbol, operands[1]);
}

std::string call_of(std::string_view function, const Operands& operands) {
  return formatted("{}({})", function, comma_separated(operands));
}

std::string_view math_function(Op op) {
  switch (op) {
    case Op::remainder: return "fmod";
    case Op::abs: return "fabs";
    case Op::min: return "fmin";
    case Op::max: return "fmax";
    case Op::round: return "rint";
    case Op::inverse_sqrt: return "rsqrt";
    default: return name_of(op);
  }
}

std::string ScalarSyntax::cast(Scalar to, std::string_view value) const {
  return formatted("{}({})", name_of(to), bare(value));
}

std::string ScalarSyntax::literal(Scalar scalar, Bits bits) const {
  if (scalar == Scalar::boolean) return bits != 0 ? "true" : "false";
  if (is_float(scalar)) {
    const double value = decode_real(scalar, bits);
    return is_half(scalar) || !std::isfinite(value) ? from_bits(scalar, bits)
                                                    : real_literal(scalar, value);
  }
  const std::int64_t value = decode_integer(scalar, bits);
  switch (scalar) {
    case Scalar::u32: return formatted("{}u", bits);
    case Scalar::u64: return formatted("{}u{}", bits, long_suffix());
    case Scalar::i64:
      return value >= 0 ? formatted("{}{}", value, long_suffix())
                        : cast(scalar, formatted("{:#x}u{}", bits, long_suffix()));
    default:
      return scalar == Scalar::i32 && value >= 0 ? formatted("{}", value)
                                                 : cast(scalar, formatted("{}", value));
  }
}

std::string ScalarSyntax::arithmetic(Op op, Scalar scalar, const Operands& operands) const {
  if (op == Op::select) return formatted("({} ? {} : {})", operands[2], operands[1], operands[0]);
  if (scalar == Scalar::boolean) {
    if (op == Op::bit_not) return formatted("(!{})", operands[0]);
    const std::string text = apply_operator(op, operands);
    return is_comparison(op) ? text : cast(scalar, text);
  }
  if (is_integer(scalar)) return integer_operation(op, scalar, operands);
  return has_operator(op, scalar) && !is_half(scalar) ? apply_operator(op, operands)
                                                      : function(op, scalar, operands);
}

std::string ScalarSyntax::integer_operation(Op op, Scalar scalar, Operands operands) const {
  const Scalar word = bit_width(scalar) == 64 ? Scalar::u64 : Scalar::u32;
  switch (op) {
    case Op::abs:
      if (!is_signed(scalar)) return operands[0];
      return formatted("({0} < 0 ? {1} : {0})", operands[0],
                       integer_operation(Op::negate, scalar, operands));
    case Op::negate:
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::shift_left:
      // C leaves signed overflow undefined, and promotes narrow types to a signed one.
      if (scalar == word) return apply_operator(op, operands);
      for (std::string& operand : operands) operand = cast(word, operand);
      return cast(scalar, apply_operator(op, operands));
    default: break;
  }
  if (!has_operator(op, scalar)) return function(op, scalar, operands);
  const std::string text = apply_operator(op, operands);
  return bit_width(scalar) < 32 && !is_comparison(op) ? cast(scalar, text) : text;
}

}  // namespace weft::emit
