#include "compiler/emit/spirv/scalars.hpp"

#include "base/format.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::spirv {

using namespace ir;

namespace {

// One instruction or function for each kind of scalar; `none` where there is none.
template <class Choice>
struct ByKind {
  Choice real{};
  Choice signed_integer{};
  Choice unsigned_integer{};
  Choice boolean{};

  Choice operator()(Scalar scalar) const {
    if (scalar == Scalar::boolean) return boolean;
    if (is_float(scalar)) return real;
    return is_signed(scalar) ? signed_integer : unsigned_integer;
  }
};

ByKind<spv::Op> instructions_for(Op op) {
  using namespace spv;
  switch (op) {
    case ir::Op::negate: return {OpFNegate, OpSNegate};
    case ir::Op::bit_not: return {OpNop, OpNot, OpNot, OpLogicalNot};
    case ir::Op::add: return {OpFAdd, OpIAdd, OpIAdd};
    case ir::Op::subtract: return {OpFSub, OpISub, OpISub};
    case ir::Op::multiply: return {OpFMul, OpIMul, OpIMul};
    case ir::Op::divide: return {OpFDiv, OpSDiv, OpUDiv};
    case ir::Op::remainder: return {OpFRem, OpNop, OpUMod};
    case ir::Op::bit_and: return {OpNop, OpBitwiseAnd, OpBitwiseAnd, OpLogicalAnd};
    case ir::Op::bit_or: return {OpNop, OpBitwiseOr, OpBitwiseOr, OpLogicalOr};
    case ir::Op::bit_xor: return {OpNop, OpBitwiseXor, OpBitwiseXor};
    case ir::Op::shift_left: return {OpNop, OpShiftLeftLogical, OpShiftLeftLogical};
    case ir::Op::shift_right: return {OpNop, OpShiftRightArithmetic, OpShiftRightLogical};
    case ir::Op::equal: return {OpFOrdEqual, OpIEqual, OpIEqual, OpLogicalEqual};
    case ir::Op::not_equal: return {OpFUnordNotEqual, OpINotEqual, OpINotEqual, OpLogicalNotEqual};
    case ir::Op::less: return {OpFOrdLessThan, OpSLessThan, OpULessThan};
    case ir::Op::less_equal: return {OpFOrdLessThanEqual, OpSLessThanEqual, OpULessThanEqual};
    case ir::Op::greater: return {OpFOrdGreaterThan, OpSGreaterThan, OpUGreaterThan};
    case ir::Op::greater_equal:
      return {OpFOrdGreaterThanEqual, OpSGreaterThanEqual, OpUGreaterThanEqual};
    case ir::Op::count_one_bits: return {OpNop, OpNop, OpBitCount};
    case ir::Op::reverse_bits: return {OpNop, OpNop, OpBitReverse};
    default: return {};
  }
}

ByKind<GLSLstd450> functions_for(Op op) {
  switch (op) {
    case Op::abs: return {GLSLstd450FAbs, GLSLstd450SAbs};
    case Op::min: return {GLSLstd450NMin, GLSLstd450SMin, GLSLstd450UMin};
    case Op::max: return {GLSLstd450NMax, GLSLstd450SMax, GLSLstd450UMax};
    case Op::floor: return {GLSLstd450Floor};
    case Op::ceil: return {GLSLstd450Ceil};
    case Op::round: return {GLSLstd450RoundEven};
    case Op::trunc: return {GLSLstd450Trunc};
    case Op::sqrt: return {GLSLstd450Sqrt};
    case Op::inverse_sqrt: return {GLSLstd450InverseSqrt};
    case Op::fma: return {GLSLstd450Fma};
    case Op::ldexp: return {GLSLstd450Ldexp};
    case Op::exp: return {GLSLstd450Exp};
    case Op::exp2: return {GLSLstd450Exp2};
    case Op::log: return {GLSLstd450Log};
    case Op::log2: return {GLSLstd450Log2};
    case Op::pow: return {GLSLstd450Pow};
    case Op::sin: return {GLSLstd450Sin};
    case Op::cos: return {GLSLstd450Cos};
    case Op::tan: return {GLSLstd450Tan};
    case Op::asin: return {GLSLstd450Asin};
    case Op::acos: return {GLSLstd450Acos};
    case Op::atan: return {GLSLstd450Atan};
    case Op::atan2: return {GLSLstd450Atan2};
    case Op::sinh: return {GLSLstd450Sinh};
    case Op::cosh: return {GLSLstd450Cosh};
    case Op::tanh: return {GLSLstd450Tanh};
    case Op::asinh: return {GLSLstd450Asinh};
    case Op::acosh: return {GLSLstd450Acosh};
    case Op::atanh: return {GLSLstd450Atanh};
    default: return {};
  }
}

Id half_of_frexp(Code& code, const Node& node, Id value) {
  const Id pair = code.encoder.type(spv::OpTypeStruct, {code.types.plain(*node.operands[0]->type),
                                                        code.types.scalar(Scalar::i32)});
  return code.value(
      spv::OpCompositeExtract, node.type->scalar,
      {code.glsl(GLSLstd450FrexpStruct, pair, {value}), node.op == Op::frexp_fraction ? 0U : 1U});
}

// The operations that are not one instruction on the same operands; 0 for any other.
Id write_special(Code& code, const Node& node, const Words& in) {
  const Scalar scalar = node.operands[0]->type->scalar;
  switch (node.op) {
    case Op::select: return code.value(spv::OpSelect, scalar, {in[2], in[1], in[0]});
    case Op::abs: return is_float(scalar) || is_signed(scalar) ? 0 : in[0];
    case Op::frexp_fraction:
    case Op::frexp_exponent: return half_of_frexp(code, node, in[0]);
    case Op::count_leading_zeros:
      return code.value(
          spv::OpISub, scalar,
          {code.types.u32(31), code.glsl(GLSLstd450FindUMsb, code.types.scalar(scalar), in)});
    case Op::equal:
    case Op::not_equal: {
      // Some drivers fold a value's comparison with itself, but none folds a test for NaN.
      if (!is_float(scalar) || in[0] != in[1]) return 0;
      const Id is_nan = code.value(spv::OpIsNan, Scalar::boolean, {in[0]});
      return node.op == Op::equal ? code.value(spv::OpLogicalNot, Scalar::boolean, {is_nan})
                                  : is_nan;
    }
    default: return 0;
  }
}

}  // namespace

Id write_arithmetic(Code& code, const Node& node, const Words& operands, bool is_exact) {
  if (const Id special = write_special(code, node, operands)) return special;
  const Scalar scalar = node.operands[0]->type->scalar;
  const Id type = code.types.plain(*node.type);
  const spv::Op instruction = instructions_for(node.op)(scalar);
  const GLSLstd450 function = functions_for(node.op)(scalar);
  const bool lacks_type = scalar == Scalar::f64 && node.op >= Op::exp;
  if (instruction == spv::OpNop && (function == GLSLstd450Bad || lacks_type)) {
    fail(ErrorCode::internal, "{} of {} was not lowered for SPIR-V", name_of(node.op),
         name_of(scalar));
  }
  const Id result = instruction != spv::OpNop ? code.value(instruction, type, operands)
                                              : code.glsl(function, type, operands);
  if (is_exact && is_float(node.type->scalar) && (node.op <= Op::remainder || node.op == Op::fma)) {
    code.encoder.decorate(result, spv::DecorationNoContraction);
  }
  return result;
}

Id write_conversion(Code& code, Scalar from, Scalar to, Id value) {
  TypeTable& types = code.types;
  if (from == Scalar::boolean) {
    return code.value(spv::OpSelect, to,
                      {value, types.constant(to, encode_integer(to, 1)), types.constant(to, 0)});
  }
  if (to == Scalar::boolean) {
    return code.value(instructions_for(Op::not_equal)(from), to, {value, types.constant(from, 0)});
  }
  if (is_integer(from) && is_integer(to)) return code.resize(value, from, to);
  const spv::Op to_integer = is_signed(to) ? spv::OpConvertFToS : spv::OpConvertFToU;
  const ByKind<spv::Op> to_float{spv::OpFConvert, spv::OpConvertSToF, spv::OpConvertUToF};
  const Id result = code.value(is_integer(to) ? to_integer : to_float(from), to, {value});
  // Otherwise a driver may cancel a conversion against its inverse, and so skip the rounding.
  code.encoder.decorate(result, spv::DecorationNoContraction);
  return result;
}

}  // namespace weft::spirv
