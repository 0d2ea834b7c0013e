#include <bit>
#include <cstring>

#include "base/format.hpp"
#include "compiler/emit/llvm/translator.hpp"

namespace weft::simd {
namespace {

using ir::BuiltinValue;
using ir::Op;
using ir::Scalar;

// A value takes an instruction for each scalar wherever it is moved.
constexpr std::uint64_t most_leaves = 1 << 12;
// Past this many scalars, it is quicker to index a value in memory than to choose among its parts.
constexpr std::uint64_t most_choices = 16;

Value u32(ir::Bits bits) { return Gang::constant(Scalar::u32, bits); }

Value named(const char* name) { return Gang::uniform(Scalar::u32, {{Element::i32}, name}); }

std::string bytes_of(const ir::Node& constant) {
  std::string bytes(constant.type->size, '\0');
  std::uint64_t leaf = 0;
  for_each_leaf(*constant.type, 0, [&](std::uint64_t offset, Scalar scalar) {
    const ir::Bits bits = constant.bits(leaf++);
    std::memcpy(&bytes[offset], &bits, (bit_width(scalar) + 7) / 8);
  });
  return bytes;
}

}  // namespace

const Translator::Values& Translator::values(const ir::Node& node) {
  Values& values = items_[node.id].values;
  if (!node.is_constant() || !values.empty()) return values;
  if (node.type->leaves > most_leaves) {
    fail(ErrorCode::unsupported, "it has a value of over {} scalars", most_leaves);
  }
  for_each_leaf(*node.type, 0, [&](std::uint64_t, Scalar scalar) {
    values.push_back(Gang::constant(scalar, node.bits(values.size())));
  });
  return values;
}

Translator::Values Translator::scalars(std::span<ir::Node* const> nodes) {
  Values all;
  for (const ir::Node* node : nodes) {
    const Values& part = values(*node);
    all.insert(all.end(), part.begin(), part.end());
  }
  return all;
}

Translator::Values Translator::index(const ir::Node& node) {
  const ir::Node& whole = *node.operands[0];
  const ir::Type& type = *whole.type;
  const Value& position = value(*node.operands[1]);
  const auto part = [&](std::uint64_t number) {
    const auto first =
        values(whole).begin() + static_cast<std::ptrdiff_t>(number * node.type->leaves);
    return Values(first, first + static_cast<std::ptrdiff_t>(node.type->leaves));
  };
  if (position.constant && type.leaves <= most_leaves) {
    return part(*position.constant < type.count ? *position.constant : 0);
  }
  if (type.leaves <= (whole.is_constant() ? 4 : most_choices)) {
    Values result = part(0);
    for (std::uint64_t number = 1; number < type.count; ++number) {
      const Value is_it =
          gang.apply(Op::equal, {position, Gang::constant(position.scalar, number)});
      const Values other = part(number);
      for (std::size_t i = 0; i < result.size(); ++i)
        result[i] = gang.choose(is_it, other[i], result[i]);
    }
    return result;
  }
  Address address;
  if (whole.is_constant()) {
    address = {.base = workspace.table(bytes_of(whole)), .invariant = true};
  } else {
    address = own_memory(type);
    memory_.store(address, type, values(whole), {Gang::boolean(true)});
  }
  address.advance(gang, position, type.stride, false);
  return memory_.load(address, *node.type, {flow_.mask});
}

Value Translator::invocation() {
  if (plan_.gangs() == 1) return gang.lane();
  return gang.apply(Op::add,
                    {gang.apply(Op::multiply, {named("%gang"), u32(gang.width)}), gang.lane()});
}

Translator::Values Translator::builtin(const ir::Node& node) {
  const auto which = static_cast<BuiltinValue>(node.literals[0]);
  switch (which) {
    case BuiltinValue::local_invocation_index: return {invocation()};
    case BuiltinValue::subgroup_invocation_id: return {gang.lane()};
    case BuiltinValue::subgroup_size: return {u32(gang.width)};
    case BuiltinValue::subgroup_id: return {plan_.gangs() == 1 ? u32(0) : named("%gang")};
    case BuiltinValue::num_subgroups: return {u32(plan_.gangs())};
    default: break;
  }
  const Scalar scalar = node.type->scalar;
  Values axes;
  std::uint32_t before = 1;  // The invocations in one step along the axis.
  for (const char* name : {"%x", "%y", "%z"}) {
    const std::uint32_t size = plan_.module.workgroup_size[axes.size()];
    Value local = size == 1 ? u32(0) : gang.apply(Op::divide, {invocation(), u32(before)});
    before *= size;
    if (before != plan_.module.invocations()) local = gang.apply(Op::remainder, {local, u32(size)});
    if (which == BuiltinValue::num_workgroups) {
      const Operand groups{{Element::pointer}, "%groups"};
      axes.push_back(
          Gang::uniform(scalar, workspace.invariant_load({Element::i32}, groups, 4 * axes.size())));
    } else if (which == BuiltinValue::global_invocation_id) {
      const Value first = gang.apply(
          Op::multiply, {gang.convert(named(name), scalar), Gang::constant(scalar, size)});
      axes.push_back(gang.apply(Op::add, {first, gang.convert(local, scalar)}));
    } else {
      axes.push_back(which == BuiltinValue::workgroup_id ? named(name) : local);
    }
  }
  return axes;
}

Translator::Values Translator::compose(const ir::Node& node) {
  if (node.type->leaves > most_leaves) {
    fail(ErrorCode::unsupported, "it has a value of over {} scalars", most_leaves);
  }
  if (node.op == Op::builtin_value) return builtin(node);
  if (node.op == Op::index) return index(node);
  if (node.op == Op::construct) return scalars(node.operands);
  const Values& given = values(*node.operands[0]);
  if (node.op == Op::extract) {
    const std::uint64_t leaf = node.operands[0]->type->first_leaf_of(node.literals[0]);
    const auto part = std::span(given).subspan(leaf, node.type->leaves);
    return {part.begin(), part.end()};
  }
  const Scalar scalar = node.type->scalar;
  return {node.op == Op::convert ? gang.convert(given[0], scalar) : gang.bitcast(given[0], scalar)};
}

}  // namespace weft::simd
