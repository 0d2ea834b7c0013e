#include "compiler/wgsl/semantics/texture_call.hpp"

#include <algorithm>
#include <string>

#include "compiler/ir/term.hpp"
#include "compiler/ir/texture.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/types.hpp"

// A function and its texture's type decide the one signature that a call can have.

namespace weft::wgsl {
namespace {

using ir::TextureCall;
using Role = ir::TextureArgument;

// The textures that the functions take.
bool is_any(const TextureInfo& /*texture*/) { return true; }
bool is_depth(const TextureInfo& t) { return t.kind == TextureKind::depth && !t.multisampled; }
bool is_colour(const TextureInfo& t) { return t.kind == TextureKind::sampled && !t.multisampled; }
bool is_real(const TextureInfo& t) { return is_colour(t) && t.scalar == DType::f32; }
bool is_mipped(const TextureInfo& t) { return is_colour(t) || is_depth(t); }
bool is_filtered(const TextureInfo& t) { return is_real(t) || is_depth(t); }
bool has_slopes(const TextureInfo& t) { return is_real(t) && t.dimension != TextureDimension::d1; }
bool has_faces(const TextureInfo& t) { return is_mipped(t) && ir::size_width(t.dimension) == 2; }
bool has_layers(const TextureInfo& t) { return ir::is_arrayed(t.dimension); }
bool has_samples(const TextureInfo& t) { return t.multisampled; }
bool is_writable(const TextureInfo& t) { return t.access != TextureAccess::read; }
bool is_loadable(const TextureInfo& t) {
  return t.access != TextureAccess::write && !ir::is_cube(t.dimension);
}
bool is_picture(const TextureInfo& t) {
  return t.kind == TextureKind::external || (is_real(t) && t.dimension == TextureDimension::d2);
}

// How a function that samples or gathers differs from the plainest one.
enum class Variant : std::uint8_t { plain, bias, level, grad, compare, compare_level, to_edge };

struct Builtin {
  std::string_view name;
  Op op;
  bool (*takes)(const TextureInfo&);
  Variant variant = Variant::plain;
};

constexpr Builtin builtins[] = {
    {"textureDimensions", Op::texture_size, is_any},
    {"textureGather", Op::texture_gather, has_faces},
    {"textureGatherCompare", Op::texture_gather, is_depth, Variant::compare},
    {"textureLoad", Op::texture_load, is_loadable},
    {"textureNumLayers", Op::texture_layers, has_layers},
    {"textureNumLevels", Op::texture_levels, is_mipped},
    {"textureNumSamples", Op::texture_samples, has_samples},
    {"textureSample", Op::texture_sample, is_filtered},
    {"textureSampleBaseClampToEdge", Op::texture_sample, is_picture, Variant::to_edge},
    {"textureSampleBias", Op::texture_sample, has_slopes, Variant::bias},
    {"textureSampleCompare", Op::texture_sample, is_depth, Variant::compare},
    {"textureSampleCompareLevel", Op::texture_sample, is_depth, Variant::compare_level},
    {"textureSampleGrad", Op::texture_sample, has_slopes, Variant::grad},
    {"textureSampleLevel", Op::texture_sample, is_filtered, Variant::level},
    {"textureStore", Op::texture_store, is_writable},
};

const Builtin* find_builtin(std::string_view name) {
  if (!name.starts_with("texture")) return nullptr;
  const Builtin* found = std::ranges::find(builtins, name, &Builtin::name);
  return found == std::end(builtins) ? nullptr : found;
}

struct Parameter {
  Role role;
  const Type* type;
  bool takes_u32 = false;  // in place of its type's i32
};

struct Signature {
  std::vector<Parameter> parameters;
  bool last_is_optional = false;
};

// What follows the texture in a call that samples or gathers.
void add_filter_parameters(Signature& signature, ir::Types& types, Variant variant,
                           const TextureInfo& info) {
  std::vector<Parameter>& all = signature.parameters;
  const std::uint32_t width = ir::coordinate_width(info.dimension);
  const Type* real = types.scalar(Scalar::f32);
  const Type* integer = types.scalar(Scalar::i32);
  const Type* place = types.vector(Scalar::f32, width);
  const bool compares = variant == Variant::compare || variant == Variant::compare_level;
  all.push_back(
      {Role::sampler, types.pointer(ir::Space::handle, types.sampler(compares), ir::Access::read)});
  all.push_back({Role::coordinates, place});
  if (has_layers(info)) all.push_back({Role::layer, integer, true});
  if (compares) all.push_back({Role::reference, real});
  if (variant == Variant::bias) all.push_back({Role::bias, real});
  if (variant == Variant::level) {
    all.push_back({Role::level, is_depth(info) ? integer : real, is_depth(info)});
  }
  if (variant == Variant::grad) all.insert(all.end(), {{Role::ddx, place}, {Role::ddy, place}});
  if (variant == Variant::to_edge || width == 1 || ir::is_cube(info.dimension)) return;
  all.push_back({Role::offset, types.vector(Scalar::i32, width)});
  signature.last_is_optional = true;
}

Signature signature_of(ir::Types& types, const Builtin& builtin, const Type* handle) {
  const TextureInfo& info = handle->element->texture;
  const Type* integer = types.scalar(Scalar::i32);
  const Op op = builtin.op;
  Signature signature;
  std::vector<Parameter>& all = signature.parameters;
  if (op == Op::texture_gather && !is_depth(info)) all.push_back({Role::component, integer, true});
  all.push_back({Role::texture, handle});
  if (op == Op::texture_sample || op == Op::texture_gather) {
    add_filter_parameters(signature, types, builtin.variant, info);
  } else if (op == Op::texture_load || op == Op::texture_store) {
    all.push_back(
        {Role::coordinates, types.vector(Scalar::i32, ir::size_width(info.dimension)), true});
    if (has_layers(info)) all.push_back({Role::layer, integer, true});
    if (is_mipped(info)) all.push_back({Role::level, integer, true});
    if (info.multisampled) all.push_back({Role::sample, integer, true});
    if (op == Op::texture_store)
      all.push_back({Role::texel, types.vector(handle->element->scalar, 4)});
  } else if (op == Op::texture_size && is_mipped(info)) {
    all.push_back({Role::level, integer, true});
    signature.last_is_optional = true;
  }
  return signature;
}

std::string shown(ir::Types& types, const Signature& signature) {
  std::string text;
  for (const Parameter& parameter : signature.parameters) {
    const bool is_optional =
        signature.last_is_optional && &parameter == &signature.parameters.back();
    text += formatted("{}{}{}: {}", text.empty() ? "" : ", ", is_optional ? "optional " : "",
                      ir::name_of(parameter.role), wgsl::shown(parameter.type));
    if (!parameter.takes_u32) continue;
    text += " or " + wgsl::shown(types.with_scalar(parameter.type, Scalar::u32));
  }
  return text;
}

void require_constant_within(Context& context, const Value& value, std::string_view role,
                             std::int64_t least, std::int64_t most) {
  require_stage(context, value, Stage::constant, role);
  for (std::uint32_t i = 0; i < value.type()->width(); ++i) {
    const std::int64_t number = ir::decode_integer(value.type()->scalar, value.node->bits(i));
    if (number >= least && number <= most) continue;
    context.fail(value.location, "{} must be from {} to {}, not {}", role, least, most, number);
  }
}

// The arguments by their roles, with the types that the signature gives them.
TextureCall match_arguments(Context& context, const Expression& call, const Signature& signature,
                            std::span<const Value> arguments) {
  const auto refuse = [&](Location where) {
    context.fail(where, "'{}' does not take ({}); for this texture it takes\n  ({})", call.name,
                 wgsl::shown(arguments), shown(context.types, signature));
  };
  const std::size_t most = signature.parameters.size();
  if (arguments.size() > most || arguments.size() < most - (signature.last_is_optional ? 1 : 0)) {
    refuse(call.location);
  }
  TextureCall operands(nullptr);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto [role, wanted, takes_u32] = signature.parameters[i];
    const bool is_u32 = takes_u32 && arguments[i].type()->scalar == Scalar::u32;
    const Type* type = is_u32 ? context.types.with_scalar(wanted, Scalar::u32) : wanted;
    if (!converts(context, arguments[i].type(), type)) refuse(arguments[i].location);
    const Value value = cast(context, arguments[i], type->scalar);
    if (role == Role::offset) require_constant_within(context, value, "a texel offset", -8, 7);
    if (role == Role::component) require_constant_within(context, value, "the component", 0, 3);
    operands[role] = value.node;
  }
  return operands;
}

// Keeps the coordinates half a texel from the edges, so that no filter reaches past them.
Node* clamp_to_edge(ir::Builder& builder, const TextureCall& operands) {
  TextureCall query(operands[Role::texture]);
  query[Role::level] = builder.u32(0);
  const ir::Term size = ir::Term(builder, query.append(builder, Op::texture_size)).as(Scalar::f32);
  const ir::Term half = size.real(0.5) / size;
  const ir::Term above = size.with(operands[Role::coordinates]).max(half);
  return above.min(size.real(1) - half);
}

void normalize_filter(ir::Builder& builder, const Builtin& builtin, TextureCall& operands) {
  const Type* real = builder.types().scalar(Scalar::f32);
  if (Node*& layer = operands[Role::layer]; layer != nullptr) {
    if (layer->type->scalar == Scalar::i32) {
      layer = builder.op(Op::max, {layer, builder.zero(layer->type)});
    }
    layer = builder.convert(layer, Scalar::u32);
  }
  if (Node*& bias = operands[Role::bias]; bias != nullptr) {
    bias = builder.op(Op::clamp, {bias, builder.real(real, -16), builder.real(real, 15.99)});
  }
  if (Node*& level = operands[Role::level]; level != nullptr) {
    level = builder.convert(level, Scalar::f32);
  } else if (builtin.variant == Variant::compare_level || builtin.variant == Variant::to_edge) {
    level = builder.zero(real);
  }
  if (builtin.variant == Variant::to_edge) {
    operands[Role::coordinates] = clamp_to_edge(builder, operands);
  }
  if (builtin.op == Op::texture_gather && !operands.has(Role::reference)) {
    Node*& component = operands[Role::component];
    component = component == nullptr ? builder.u32(0) : builder.convert(component, Scalar::u32);
  }
}

// A negative number becomes one that is out of bounds.
void normalize_address(ir::Builder& builder, Op op, TextureCall& operands) {
  for (const Role role : {Role::coordinates, Role::layer, Role::level, Role::sample}) {
    if (operands.has(role)) operands[role] = builder.convert(operands[role], Scalar::u32);
  }
  const bool names_level = op == Op::texture_load || op == Op::texture_size;
  if (names_level && ir::has_levels(operands.info()) && !operands.has(Role::level)) {
    operands[Role::level] = builder.u32(0);
  }
}

}  // namespace

bool is_texture_function(std::string_view name) { return find_builtin(name) != nullptr; }

std::vector<std::string_view> texture_function_names() {
  std::vector<std::string_view> names;
  for (const Builtin& builtin : builtins) names.push_back(builtin.name);
  return names;
}

Value apply_texture_function(Context& context, const Expression& call,
                             std::span<const Value> arguments) {
  const Builtin& builtin = *find_builtin(call.name);
  const auto texture = std::ranges::find_if(arguments, [](const Value& argument) {
    return argument.type()->is_handle() && argument.type()->element->is(Type::Kind::texture);
  });
  if (texture == arguments.end()) {
    context.fail(call.location, "'{}' needs a texture, and is given ({})", call.name,
                 wgsl::shown(arguments));
  }
  if (!builtin.takes(texture->type()->element->texture)) {
    context.fail(texture->location, "'{}' does not take a {}", call.name,
                 wgsl::shown(texture->type()));
  }
  TextureCall operands = match_arguments(
      context, call, signature_of(context.types, builtin, texture->type()), arguments);
  ir::Builder& builder = context.at(call.location);
  if (operands.has(Role::sampler)) {
    normalize_filter(builder, builtin, operands);
  } else {
    normalize_address(builder, builtin.op, operands);
  }
  Node* node = operands.append(builder, builtin.op);
  if (ir::takes_derivatives(*node)) context.require_quads(*node);
  return {node, Stage::runtime, call.location};
}

}  // namespace weft::wgsl
