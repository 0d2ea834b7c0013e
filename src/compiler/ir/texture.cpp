#include "compiler/ir/texture.hpp"

#include <algorithm>
#include <functional>

namespace weft::ir {
namespace {

using enum TextureArgument;

const Type* result_of(Types& types, Op op, const TextureInfo& info) {
  const auto channel = static_cast<Scalar>(info.scalar);
  switch (op) {
    case Op::texture_sample:
    case Op::texture_load: return types.vector(channel, info.kind == TextureKind::depth ? 1 : 4);
    case Op::texture_gather: return types.vector(channel, 4);
    case Op::texture_store: return types.none();
    case Op::texture_size: return types.vector(Scalar::u32, size_width(info.dimension));
    default: return types.scalar(Scalar::u32);
  }
}

// Whether `op` must have an argument. Of the others, only sampling and gathering may have some.
bool needs(Op op, const TextureCall& call, TextureArgument argument) {
  const bool filters = op == Op::texture_sample || op == Op::texture_gather;
  const bool has_place = op <= Op::texture_store;
  switch (argument) {
    case texture: return true;
    case sampler: return filters;
    case coordinates: return has_place;
    case layer: return has_place && is_arrayed(call.info().dimension);
    case level:
      return (op == Op::texture_load || op == Op::texture_size) && has_levels(call.info());
    case ddx: return call.has(ddy);
    case ddy: return call.has(ddx);
    case sample: return op == Op::texture_load && call.info().multisampled;
    case component: return op == Op::texture_gather && !call.has(reference);
    case texel: return op == Op::texture_store;
    default: return false;
  }
}

bool allows(Op op, TextureArgument argument) {
  if (op == Op::texture_sample) return argument >= reference && argument <= offset;
  return op == Op::texture_gather && (argument == reference || argument == offset);
}

bool operand_fits(Types& types, Op op, const TextureCall& call, TextureArgument argument) {
  const Node& node = *call[argument];
  const Scalar place = op <= Op::texture_gather ? Scalar::f32 : Scalar::u32;
  const std::uint32_t width = coordinate_width(call.info().dimension);
  switch (argument) {
    case texture: return true;
    case sampler:
      return node.type->is_handle() && node.type->element == types.sampler(call.has(reference));
    case coordinates:
    case ddx:
    case ddy: return node.type == types.vector(place, width);
    case level: return node.type == types.scalar(place);
    case reference:
    case bias: return node.type == types.scalar(Scalar::f32);
    case offset: return node.is_constant() && node.type == types.vector(Scalar::i32, width);
    case component: return node.is_constant() && node.type == types.scalar(Scalar::u32);
    case texel: return node.type == types.vector(static_cast<Scalar>(call.info().scalar), 4);
    default: return node.type == types.scalar(Scalar::u32);
  }
}

}  // namespace

std::string_view name_of(TextureArgument argument) {
  static constexpr std::array<std::string_view, texture_argument_count> names = {
      "texture", "sampler", "coordinates", "layer",  "reference", "bias", "level",
      "ddx",     "ddy",     "offset",      "sample", "component", "texel"};
  return names[static_cast<std::size_t>(argument)];
}

TextureCall::TextureCall(const Node& node) {
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    operands_[node.literals[i]] = node.operands[i];
  }
}

Node* TextureCall::append(Builder& builder, Op op) const {
  Node* node = builder.append(op, result_of(builder.types(), op, info()));
  for (std::size_t i = 0; i < operands_.size(); ++i) {
    if (operands_[i] == nullptr) continue;
    node->operands.push_back(operands_[i]);
    node->literals.push_back(i);
  }
  return node;
}

bool takes_derivatives(const Node& node) {
  if (node.op != Op::texture_sample) return family_of(node.op) == Family::derivative;
  const TextureCall call(node);
  return !call.has(level) && !call.has(ddx);
}

std::string_view function_name_of(const Node& node) {
  if (node.op == Op::texture_load) return "textureLoad";
  if (node.op != Op::texture_sample) return name_of(node.op);
  const TextureCall call(node);
  if (call.has(reference)) {
    return call.has(level) ? "textureSampleCompareLevel" : "textureSampleCompare";
  }
  if (call.has(level)) return "textureSampleLevel";
  if (call.has(ddx)) return "textureSampleGrad";
  return call.has(bias) ? "textureSampleBias" : "textureSample";
}

bool texture_call_fits(Types& types, const Node& node) {
  const std::vector<Bits>& roles = node.literals;
  if (roles.empty() || roles.size() != node.operands.size() || roles.front() != 0 ||
      roles.back() >= texture_argument_count ||
      std::ranges::adjacent_find(roles, std::greater_equal()) != roles.end()) {
    return false;
  }
  const Type& handle = *node.operands[0]->type;
  if (!handle.is_handle() || !handle.element->is(Type::Kind::texture)) return false;
  const TextureCall call(node);
  for (std::size_t i = 0; i < texture_argument_count; ++i) {
    const auto argument = static_cast<TextureArgument>(i);
    const bool is_needed = needs(node.op, call, argument);
    if (!call.has(argument)) {
      if (is_needed) return false;
    } else if (!(is_needed || allows(node.op, argument)) ||
               !operand_fits(types, node.op, call, argument)) {
      return false;
    }
  }
  return node.type == result_of(types, node.op, call.info());
}

}  // namespace weft::ir
