#include "compiler/emit/spirv/collectives.hpp"

#include "compiler/ir/ordering.hpp"
#include "compiler/ir/subgroups.hpp"

namespace weft::spirv {

using namespace ir;

namespace {

spv::Op atomic_instruction(Op op, Scalar scalar) {
  switch (op) {
    case Op::atomic_add: return spv::OpAtomicIAdd;
    case Op::atomic_sub: return spv::OpAtomicISub;
    case Op::atomic_max: return is_signed(scalar) ? spv::OpAtomicSMax : spv::OpAtomicUMax;
    case Op::atomic_min: return is_signed(scalar) ? spv::OpAtomicSMin : spv::OpAtomicUMin;
    case Op::atomic_and: return spv::OpAtomicAnd;
    case Op::atomic_or: return spv::OpAtomicOr;
    case Op::atomic_xor: return spv::OpAtomicXor;
    default: return spv::OpAtomicExchange;
  }
}

// One atomic in memory, which holds a `scalar` as a `word`.
struct Atomic {
  Code& code;
  Scalar scalar;
  Scalar word;
  Id pointer;
  Id scope;
  Id relaxed;

  Id to_word(Id value) const {
    return word == scalar ? value : code.value(spv::OpBitcast, word, {value});
  }
  Id from_word(Id value) const {
    return word == scalar ? value : code.value(spv::OpBitcast, scalar, {value});
  }
  Id load() const { return code.value(spv::OpAtomicLoad, word, {pointer, scope, relaxed}); }
  Id compare_exchange(Id expected, Id value) const {
    return code.value(spv::OpAtomicCompareExchange, word,
                      {pointer, scope, relaxed, relaxed, value, expected});
  }

  Id add_float(Id value) const {
    if (word == scalar) {
      code.encoder.require("SPV_EXT_shader_atomic_float_add");
      code.encoder.require(scalar == Scalar::f32 ? spv::CapabilityAtomicFloat32AddEXT
                                                 : spv::CapabilityAtomicFloat64AddEXT);
      return code.value(spv::OpAtomicFAddEXT, scalar, {pointer, scope, relaxed, value});
    }
    const Id latest = code.variable(code.types.scalar(word));
    code.statement(spv::OpStore, {latest, load()});
    code.repeat([&] {
      const Id expected = code.value(spv::OpLoad, word, {latest});
      const Id sum = code.value(spv::OpFAdd, scalar, {from_word(expected), value});
      const Id found = compare_exchange(expected, to_word(sum));
      code.statement(spv::OpStore, {latest, found});
      return code.value(spv::OpINotEqual, Scalar::boolean, {found, expected});
    });
    return from_word(code.value(spv::OpLoad, word, {latest}));
  }
};

spv::Op combining_instruction(Op op, Scalar scalar) {
  const bool real = is_float(scalar);
  switch (combining_step(op)) {
    case Op::multiply: return real ? spv::OpGroupNonUniformFMul : spv::OpGroupNonUniformIMul;
    case Op::min:
      if (real) return spv::OpGroupNonUniformFMin;
      return is_signed(scalar) ? spv::OpGroupNonUniformSMin : spv::OpGroupNonUniformUMin;
    case Op::max:
      if (real) return spv::OpGroupNonUniformFMax;
      return is_signed(scalar) ? spv::OpGroupNonUniformSMax : spv::OpGroupNonUniformUMax;
    case Op::bit_and: return spv::OpGroupNonUniformBitwiseAnd;
    case Op::bit_or: return spv::OpGroupNonUniformBitwiseOr;
    case Op::bit_xor: return spv::OpGroupNonUniformBitwiseXor;
    default: return real ? spv::OpGroupNonUniformFAdd : spv::OpGroupNonUniformIAdd;
  }
}

spv::GroupOperation group_operation(Op op) {
  if (op <= Op::subgroup_xor) return spv::GroupOperationReduce;
  return is_inclusive_scan(op) ? spv::GroupOperationInclusiveScan
                               : spv::GroupOperationExclusiveScan;
}

struct Exchange {
  spv::Op instruction;
  spv::Capability capability;
};

Exchange exchange_for(Op op) {
  constexpr spv::Capability vote = spv::CapabilityGroupNonUniformVote;
  constexpr spv::Capability ballot = spv::CapabilityGroupNonUniformBallot;
  constexpr spv::Capability shuffle = spv::CapabilityGroupNonUniformShuffle;
  constexpr spv::Capability relative = spv::CapabilityGroupNonUniformShuffleRelative;
  constexpr spv::Capability quad = spv::CapabilityGroupNonUniformQuad;
  switch (op) {
    case Op::subgroup_all: return {spv::OpGroupNonUniformAll, vote};
    case Op::subgroup_any: return {spv::OpGroupNonUniformAny, vote};
    case Op::subgroup_ballot: return {spv::OpGroupNonUniformBallot, ballot};
    case Op::subgroup_elect: return {spv::OpGroupNonUniformElect, spv::CapabilityGroupNonUniform};
    case Op::subgroup_broadcast: return {spv::OpGroupNonUniformBroadcast, ballot};
    case Op::subgroup_broadcast_first: return {spv::OpGroupNonUniformBroadcastFirst, ballot};
    case Op::subgroup_shuffle: return {spv::OpGroupNonUniformShuffle, shuffle};
    case Op::subgroup_shuffle_xor: return {spv::OpGroupNonUniformShuffleXor, shuffle};
    case Op::subgroup_shuffle_up: return {spv::OpGroupNonUniformShuffleUp, relative};
    case Op::subgroup_shuffle_down: return {spv::OpGroupNonUniformShuffleDown, relative};
    case Op::quad_broadcast: return {spv::OpGroupNonUniformQuadBroadcast, quad};
    default: return {spv::OpGroupNonUniformQuadSwap, quad};
  }
}

Id write_relaxed_atomic(Code& code, Memory& memory, const Node& node, const Place& place,
                        const Words& values) {
  const bool in_storage = place.storage != spv::StorageClassWorkgroup;
  const Scalar scalar = place.type->scalar;
  const Atomic atomic{code,
                      scalar,
                      code.types.atomic_word(scalar, in_storage),
                      memory.pointer_to(place),
                      code.types.u32(in_storage ? spv::ScopeDevice : spv::ScopeWorkgroup),
                      code.types.u32(spv::MemorySemanticsMaskNone)};
  if (is_integer(atomic.word) && bit_width(scalar) == 64) {
    code.encoder.require(spv::CapabilityInt64Atomics);
  }
  if (node.op == Op::atomic_load) return atomic.from_word(atomic.load());
  if (node.op == Op::atomic_compare_exchange) {
    const Id old = atomic.compare_exchange(values[0], values[1]);
    const Id exchanged = code.value(spv::OpIEqual, Scalar::boolean, {old, values[0]});
    return code.value(spv::OpCompositeConstruct, code.types.plain(*node.type), {old, exchanged});
  }
  if (is_float(scalar) && node.op == Op::atomic_add) return atomic.add_float(values[0]);
  if (is_float(scalar) && node.op == Op::atomic_sub) {
    return atomic.add_float(code.value(spv::OpFNegate, scalar, values));
  }
  const Words operands{atomic.pointer, atomic.scope, atomic.relaxed, atomic.to_word(values[0])};
  if (node.op == Op::atomic_store) {
    code.statement(spv::OpAtomicStore, operands);
    return 0;
  }
  return atomic.from_word(code.value(atomic_instruction(node.op, scalar), atomic.word, operands));
}

}  // namespace

// Barriers beside a relaxed atomic are what GLSL gives, and so what every driver is used to.
Id write_atomic(Code& code, Memory& memory, const Node& node, const Place& place,
                const Words& values) {
  const bool in_storage = place.storage != spv::StorageClassWorkgroup;
  const auto order = [&](spv::MemorySemanticsMask how) {
    const auto what = in_storage ? spv::MemorySemanticsUniformMemoryMask
                                 : spv::MemorySemanticsWorkgroupMemoryMask;
    code.statement(spv::OpMemoryBarrier,
                   {code.types.u32(in_storage ? spv::ScopeDevice : spv::ScopeWorkgroup),
                    code.types.u32(how | what)});
  };
  if (releases(ordering_of(node))) order(spv::MemorySemanticsReleaseMask);
  const Id result = write_relaxed_atomic(code, memory, node, place, values);
  if (acquires(ordering_of(node))) order(spv::MemorySemanticsAcquireMask);
  return result;
}

void write_barrier(Code& code, Op op) {
  const spv::MemorySemanticsMask memory =
      op == Op::workgroup_barrier ? spv::MemorySemanticsWorkgroupMemoryMask
      : op == Op::texture_barrier ? spv::MemorySemanticsImageMemoryMask
                                  : spv::MemorySemanticsUniformMemoryMask;
  std::uint32_t semantics = spv::MemorySemanticsAcquireReleaseMask | memory;
  if (code.encoder.has_vulkan_model()) {
    semantics |= spv::MemorySemanticsMakeAvailableMask | spv::MemorySemanticsMakeVisibleMask;
  }
  const Id workgroup = code.types.u32(spv::ScopeWorkgroup);
  code.statement(spv::OpControlBarrier, {workgroup, workgroup, code.types.u32(semantics)});
}

Id write_subgroup(Code& code, const Node& node, const Words& operands) {
  const Id type = code.types.plain(*node.type);
  Words all{code.types.u32(spv::ScopeSubgroup)};
  if (is_subgroup_arithmetic(node.op)) {
    code.encoder.require(spv::CapabilityGroupNonUniformArithmetic);
    return code.value(combining_instruction(node.op, node.type->scalar), type,
                      {all[0], group_operation(node.op), operands[0]});
  }
  all.insert(all.end(), operands.begin(), operands.end());
  if (operands.size() == 2) {
    const Node& lane = *node.operands[1];
    all[2] = lane.is_constant() ? code.types.u32(lane.bits())
                                : code.resize(all[2], lane.type->scalar, Scalar::u32);
  }
  if (node.op >= Op::quad_swap_x) {
    all.push_back(code.types.u32(static_cast<Bits>(node.op) - static_cast<Bits>(Op::quad_swap_x)));
  }
  const Exchange exchange = exchange_for(node.op);
  code.encoder.require(exchange.capability);
  return code.value(exchange.instruction, type, all);
}

}  // namespace weft::spirv
