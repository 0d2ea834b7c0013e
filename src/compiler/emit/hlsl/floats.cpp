#include "compiler/emit/hlsl/floats.hpp"

#include <cmath>

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/emit/hlsl/scalars.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::emit {
namespace {

using namespace ir;

bool is_native(Scalar scalar) { return scalar == Scalar::f32 || scalar == Scalar::f64; }

std::string hidden(Scalar real, const std::string& bits) {
  return hlsl_bitcast(integer_of(bit_width(real), false), real,
                      formatted("({} ^ arguments[0].w)", bits));
}

// Whether `x op x` depends on `x` only by whether it is a NaN.
bool tests_for_nan(Op op) { return is_comparison(op) && op != Op::less && op != Op::greater; }

}  // namespace

std::string HlslFloats::constant(Scalar scalar, Bits bits) const {
  if (!is_strict_ || !is_native(scalar)) return hlsl_literal(scalar, bits);
  const double value = decode_real(scalar, bits);
  return value != 0 && std::isfinite(value)
             ? hlsl_literal(scalar, bits)
             : hidden(scalar, hlsl_literal(integer_of(bit_width(scalar), false), bits));
}

std::string HlslFloats::arithmetic(const Node& node, Operands operands, bool in_library) const {
  const Op op = node.op;
  const Scalar scalar = node.operands[0]->type->scalar;
  const bool is_single = scalar == Scalar::f32;
  if (is_single && tests_for_nan(op) && node.operands[0] == node.operands[1]) {
    return formatted("(asuint({}) << 1 {} 0xff000000u)", bare(operands[0]),
                     op == Op::not_equal ? ">" : "<=");
  }
  if (!is_strict_ || !is_native(scalar)) return hlsl_arithmetic(op, scalar, operands);

  const bool may_cancel =
      op == Op::divide || (op == Op::subtract && is_software_) || (is_single && tests_for_nan(op));
  if (may_cancel && !node.operands[0]->is_constant() && !node.operands[1]->is_constant()) {
    operands[1] =
        hidden(scalar, hlsl_bitcast(scalar, integer_of(bit_width(scalar), false), operands[1]));
  }
  const bool is_rough = op == Op::divide || op == Op::sqrt || (op == Op::fma && is_software_);
  return is_single && is_rough && !in_library ? call_of(formatted("{}_f32", name_of(op)), operands)
                                              : hlsl_arithmetic(op, scalar, operands);
}

}  // namespace weft::emit
