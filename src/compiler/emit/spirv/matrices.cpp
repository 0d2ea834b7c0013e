#include "compiler/emit/spirv/matrices.hpp"

#include "compiler/ir/tiles.hpp"

namespace weft::spirv {

using namespace ir;

namespace {

// These are newer than the headers of some distributions.
constexpr auto op_type_matrix = static_cast<spv::Op>(4456);
constexpr auto op_matrix_load = static_cast<spv::Op>(4457);
constexpr auto op_matrix_store = static_cast<spv::Op>(4458);
constexpr auto op_matrix_multiply_add = static_cast<spv::Op>(4459);
constexpr auto capability_matrix = static_cast<spv::Capability>(6022);
constexpr auto capability_bf16 = static_cast<spv::Capability>(5116);
constexpr auto capability_bf16_matrix = static_cast<spv::Capability>(5118);
constexpr std::uint32_t encoding_bf16 = 0;
constexpr std::uint32_t signed_factors = 0x3;
constexpr std::uint32_t signed_sums = 0xc;

// Everywhere else, a bf16 is held as its bits.
Id component_type(Encoder& encoder, TypeTable& types, Scalar scalar) {
  if (scalar != Scalar::bf16) return types.scalar(scalar);
  encoder.require("SPV_KHR_bfloat16");
  encoder.require(capability_bf16);
  encoder.require(capability_bf16_matrix);
  return encoder.type(spv::OpTypeFloat, {16, encoding_bf16});
}

Id filled(Code& code, const Type& type, Id component) {
  if (type.scalar == Scalar::bf16) {
    component = code.value(spv::OpBitcast, component_type(code.encoder, code.types, type.scalar),
                           {component});
  }
  return code.value(spv::OpCompositeConstruct, code.types.plain(type), {component});
}

void write_subgroup_barrier(Code& code) {
  const Id subgroup = code.types.u32(spv::ScopeSubgroup);
  const std::uint32_t semantics =
      spv::MemorySemanticsAcquireReleaseMask | spv::MemorySemanticsWorkgroupMemoryMask |
      spv::MemorySemanticsMakeAvailableMask | spv::MemorySemanticsMakeVisibleMask;
  code.statement(spv::OpControlBarrier, {subgroup, subgroup, code.types.u32(semantics)});
}

// The pointer must lead into an array, which one made from an element's address does not.
Id first_element(Code& code, Memory& memory, const Place& array, Id offset) {
  Place first = memory.element(array, {offset, Scalar::u32});
  if (first.form == Place::Form::typed) return memory.pointer_to(first);
  const Id type = code.encoder.pointer(first.storage, code.types.laid_out(*first.type));
  first.type = array.type;
  return code.value(spv::OpAccessChain, type, {memory.pointer_to(first), code.types.u32(0)});
}

}  // namespace

void require_matrices(Encoder& encoder, const Module& module) {
  walk(module, [&](const Node& node) {
    const Type* type = node.type;
    while (type->is_pointer() || type->is(Type::Kind::array)) type = type->element;
    if (is_subgroup_matrix_op(node.op) || type->is(Type::Kind::subgroup_matrix)) {
      encoder.require(spv::CapabilityVulkanMemoryModel);
    }
  });
}

Id declare_matrix(Encoder& encoder, TypeTable& types, const Type& type) {
  const MatrixType matrix(type);
  encoder.require("SPV_KHR_cooperative_matrix");
  encoder.require(capability_matrix);
  encoder.require(spv::CapabilityVulkanMemoryModel);
  return encoder.type(op_type_matrix,
                      {component_type(encoder, types, matrix.scalar), types.u32(spv::ScopeSubgroup),
                       types.u32(matrix.rows), types.u32(matrix.columns), types.u32(type.count)});
}

Id write_matrix_access(Code& code, Memory& memory, const Node& node, const Place& array,
                       const Words& operands) {
  const bool loads = node.op == Op::subgroup_matrix_load;
  const bool is_staged = node.literals.size() > 1;
  // The variable may have been declared with wider elements.
  const Id ratio = code.types.u32(array.type->stride / node.operands[0]->type->element->stride);
  const auto scaled = [&](Id count) {
    return code.value(spv::OpUDiv, Scalar::u32, {count, ratio});
  };
  Words all{first_element(code, memory, array, scaled(operands[0]))};
  if (!loads) all.push_back(operands[2]);
  all.insert(all.end(), {code.types.u32(node.literals[0]), scaled(operands[1])});
  if (array.form == Place::Form::address) {
    all.insert(all.end(), {spv::MemoryAccessAlignedMask, widest_access});
  } else if (array.storage == spv::StorageClassWorkgroup) {
    all.push_back(spv::MemoryAccessNonPrivatePointerMask);
  }
  if (is_staged) write_subgroup_barrier(code);
  Id matrix = 0;
  if (loads) {
    matrix = code.value(op_matrix_load, code.types.plain(*node.type), all);
  } else {
    code.statement(op_matrix_store, all);
  }
  if (is_staged) write_subgroup_barrier(code);
  return matrix;
}

Id write_matrix_value(Code& code, const Node& node, const Words& operands) {
  if (node.op == Op::subgroup_matrix_fill) return filled(code, *node.type, operands[0]);
  const Id type = code.types.plain(*node.type);
  const bool is_real = is_float(node.type->scalar);
  if (node.op == Op::subgroup_matrix_accumulate) {
    Words all = operands;
    const std::uint32_t signs = (is_signed(node.operands[0]->type->scalar) ? signed_factors : 0) |
                                (is_signed(node.type->scalar) ? signed_sums : 0);
    if (signs != 0) all.push_back(signs);
    return code.value(op_matrix_multiply_add, type, all);
  }
  const auto arithmetic = static_cast<Op>(node.literals[0]);
  if (arithmetic == Op::multiply) return code.value(spv::OpMatrixTimesScalar, type, operands);
  const spv::Op op = arithmetic == Op::add ? (is_real ? spv::OpFAdd : spv::OpIAdd)
                                           : (is_real ? spv::OpFSub : spv::OpISub);
  return code.value(op, type, {operands[0], filled(code, *node.type, operands[1])});
}

}  // namespace weft::spirv
