#include "compiler/emit/spirv/types.hpp"

#include "base/format.hpp"
#include "compiler/emit/spirv/matrices.hpp"
#include "compiler/emit/spirv/textures.hpp"
#include "compiler/ir/scalar_ops.hpp"

namespace weft::spirv {

using namespace ir;

namespace {

// SPIR-V has matrices of its own floats only; any other is an array of columns.
bool is_native_matrix(const Type& type) { return type.is_matrix() && type.scalar != Scalar::bf16; }

// A count, offset or stride of `type`.
std::uint32_t checked_word(const Type& type, std::uint64_t value) {
  if ((value | type.size) >> 32 != 0) {
    fail(ErrorCode::limit_exceeded, "{} takes {} bytes, and a SPIR-V type must be under 4 GiB",
         name_of(type), type.size);
  }
  return static_cast<std::uint32_t>(value);
}

}  // namespace

Id TypeTable::scalar(Scalar scalar) {
  if (scalar == Scalar::bf16) scalar = Scalar::u16;
  Id& id = scalars_.at(static_cast<std::size_t>(scalar));
  if (id != 0) return id;
  const std::uint32_t bits = bit_width(scalar);
  if (scalar == Scalar::boolean) return id = encoder_.type(spv::OpTypeBool);
  if (is_float(scalar)) {
    if (bits != 32) encoder_.require(bits == 16 ? spv::CapabilityFloat16 : spv::CapabilityFloat64);
    return id = encoder_.type(spv::OpTypeFloat, {bits});
  }
  if (bits == 8) encoder_.require(spv::CapabilityInt8);
  if (bits == 16) encoder_.require(spv::CapabilityInt16);
  if (bits == 64) encoder_.require(spv::CapabilityInt64);
  return id = encoder_.type(spv::OpTypeInt, {bits, is_signed(scalar) ? 1U : 0U});
}

Id TypeTable::vector(Scalar component, std::uint64_t width) {
  if (width == 1) return scalar(component);
  return encoder_.type(spv::OpTypeVector, {scalar(component), static_cast<std::uint32_t>(width)});
}

Scalar TypeTable::atomic_word(Scalar scalar, bool in_storage) const {
  const emit::SpirvFloatAtomics& has =
      in_storage ? options_.storage_atomics : options_.workgroup_atomics;
  if (scalar == Scalar::f32 && !has.add_f32) return Scalar::u32;
  return scalar == Scalar::f64 && !has.add_f64 ? Scalar::u64 : scalar;
}

Id TypeTable::find(const Type& type, bool has_layout) {
  if (type.is_scalar()) return scalar(type.scalar);
  Id& id = known_[has_layout ? 1 : 0][&type];
  if (id == 0) id = declare(type, has_layout);
  return id;
}

Id TypeTable::declare(const Type& type, bool has_layout) {
  if (is_native_matrix(type)) {
    return encoder_.type(spv::OpTypeMatrix,
                         {plain(*type.element), static_cast<std::uint32_t>(type.count)});
  }
  switch (type.kind) {
    case Type::Kind::none: return encoder_.type(spv::OpTypeVoid);
    case Type::Kind::vector: return vector(type.scalar, type.count);
    case Type::Kind::matrix:
    case Type::Kind::array: return declare_array(type, has_layout);
    case Type::Kind::structure: return declare_structure(type, has_layout);
    case Type::Kind::atomic: return scalar(atomic_word(type.scalar, has_layout));
    case Type::Kind::texture: return declare_image(encoder_, *this, type.texture);
    case Type::Kind::subgroup_matrix: return declare_matrix(encoder_, *this, type);
    case Type::Kind::sampler: return encoder_.type(spv::OpTypeSampler);
    case Type::Kind::pointer:
      return encoder_.pointer(spv::StorageClassFunction, plain(*type.element));
    default: fail(ErrorCode::internal, "{} has no type in SPIR-V", name_of(type));
  }
}

Id TypeTable::declare_array(const Type& type, bool has_layout) {
  const Id element = find(*type.element, has_layout);
  const Id id = type.is_runtime_array()
                    ? encoder_.distinct_type(spv::OpTypeRuntimeArray, {element})
                    : encoder_.distinct_type(spv::OpTypeArray,
                                             {element, u32(checked_word(type, type.count))});
  if (has_layout) {
    encoder_.decorate(id, spv::DecorationArrayStride, {checked_word(type, type.stride)});
  }
  return id;
}

Id TypeTable::declare_structure(const Type& type, bool has_layout) {
  Words members;
  for (const Member& member : type.members) members.push_back(find(*member.type, has_layout));
  const Id id = encoder_.distinct_type(spv::OpTypeStruct, members);
  encoder_.name(id, type.name);
  for (std::uint32_t i = 0; i < type.count; ++i) {
    const Member& member = type.members[i];
    encoder_.name_member(id, i, member.name);
    if (has_layout) place_member(id, i, *member.type, checked_word(type, member.offset));
  }
  // Nothing can hold a structure that ends in a runtime-sized array, so it is the block itself.
  if (type.members.back().type->is_runtime_array()) encoder_.decorate(id, spv::DecorationBlock);
  return id;
}

void TypeTable::place_member(Id structure, std::uint32_t number, const Type& type,
                             std::uint64_t offset) {
  encoder_.decorate_member(structure, number, spv::DecorationOffset,
                           {static_cast<std::uint32_t>(offset)});
  const Type* inner = &type;
  while (inner->is(Type::Kind::array)) inner = inner->element;
  if (!is_native_matrix(*inner)) return;
  encoder_.decorate_member(structure, number, spv::DecorationColMajor);
  encoder_.decorate_member(structure, number, spv::DecorationMatrixStride,
                           {static_cast<std::uint32_t>(inner->stride)});
}

Id TypeTable::block_of(const Type& type) {
  const Id id = encoder_.distinct_type(spv::OpTypeStruct, {laid_out(type)});
  encoder_.decorate(id, spv::DecorationBlock);
  place_member(id, 0, type, 0);
  return id;
}

Id TypeTable::constant(Scalar type, Bits bits) {
  if (type == Scalar::boolean) {
    return encoder_.constant(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, scalar(type));
  }
  if (is_signed(type)) bits = static_cast<Bits>(decode_integer(type, bits));
  const auto low = static_cast<std::uint32_t>(bits);
  if (bit_width(type) < 64) return encoder_.constant(spv::OpConstant, scalar(type), {low});
  return encoder_.constant(spv::OpConstant, scalar(type),
                           {low, static_cast<std::uint32_t>(bits >> 32)});
}

Id TypeTable::constant(const Type& type, const Bits* leaves) {
  if (type.is_scalar()) return constant(type.scalar, *leaves);
  if (type.is(Type::Kind::subgroup_matrix)) return zero(type);
  Words parts;
  for (std::uint64_t i = 0; i < type.count; ++i) {
    parts.push_back(constant(*type.part(i), leaves));
    leaves += type.part(i)->leaves;
  }
  return encoder_.constant(spv::OpConstantComposite, plain(type), parts);
}

Id TypeTable::constant(const Node& node) {
  return node.literals.empty() ? zero(*node.type) : constant(*node.type, node.literals.data());
}

Id TypeTable::zero(const Type& type) {
  if (type.is_scalar()) return constant(type.scalar, 0);
  return encoder_.constant(spv::OpConstantNull, plain(type));
}

}  // namespace weft::spirv
