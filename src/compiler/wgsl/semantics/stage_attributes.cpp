#include "compiler/wgsl/semantics/stage_attributes.hpp"

#include <algorithm>
#include <map>

#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

constexpr ShaderStage vertex = ShaderStage::vertex;
constexpr ShaderStage fragment = ShaderStage::fragment;
constexpr std::uint64_t most_clip_distances = 8;

constexpr StageBuiltin stage_builtins[] = {
    {"vertex_index", "u32", vertex, {}},
    {"instance_index", "u32", vertex, {}},
    {"clip_distances", "", {}, vertex, "clip_distances"},
    {"position", "vec4<f32>", fragment, vertex},
    {"front_facing", "bool", fragment, {}},
    {"frag_depth", "f32", {}, fragment},
    {"primitive_index", "u32", fragment, {}, "primitive_index"},
    {"sample_index", "u32", fragment, {}},
    {"sample_mask", "u32", fragment, fragment},
    {"subgroup_invocation_id", "u32", fragment, {}},
    {"subgroup_size", "u32", fragment, {}},
};

template <class Enum>
Enum choice_of(Context& context, const Word& word, std::string_view what,
               std::initializer_list<std::string_view> names) {
  return static_cast<Enum>(require_word(context, word, what, {names.begin(), names.size()}));
}

void check_builtin(Context& context, const Attribute& attribute, const Type* type) {
  const Word& word = attribute.words[0];
  if (attribute.words.size() == 2) {
    // The mode is a promise that lets a device test depths early, so it can be ignored.
    const Word& mode = attribute.words[1];
    if (word.text != "frag_depth") context.fail(mode.location, "only frag_depth takes a mode");
    choice_of<int>(context, mode, "depth mode", {"less", "greater"});
  }
  const StageBuiltin* builtin = find_stage_builtin(word.text);
  if (builtin == nullptr) return;
  if (!builtin->extension.empty()) {
    require_enabled(context, builtin->extension, word.text, word.location);
  }
  if (!builtin->type.empty()) {
    if (shown(type) == builtin->type && !type->is(Type::Kind::structure)) return;
    context.fail(word.location, "@builtin({}) must be {}, not {}", word.text, builtin->type,
                 shown(type));
  }
  if (type->is(Type::Kind::array) && type->element == context.types.scalar(Scalar::f32) &&
      type->count >= 1 && type->count <= most_clip_distances) {
    return;
  }
  context.fail(word.location, "@builtin({}) must be an array of 1 to {} f32, not {}", word.text,
               most_clip_distances, shown(type));
}

void read_interpolation(Context& context, const Attribute& attribute, StageVariable& variable) {
  const std::vector<Word>& words = attribute.words;
  variable.interpolation = choice_of<Interpolation>(context, words[0], "interpolation",
                                                    {"perspective", "linear", "flat"});
  const bool is_flat = variable.interpolation == Interpolation::flat;
  if (is_flat) variable.sampling = InterpolationSampling::first;
  if (words.size() == 1) return;
  variable.sampling = choice_of<InterpolationSampling>(
      context, words[1], "sampling", {"center", "centroid", "sample", "first", "either"});
  if (is_flat == (variable.sampling >= InterpolationSampling::first)) return;
  context.fail(words[1].location, "the sampling of '{}' must be {}, not '{}'", words[0].text,
               is_flat ? "'first' or 'either'" : "'center', 'centroid' or 'sample'", words[1].text);
}

bool can_have_location(const Type* type) {
  return (type->is_scalar() || type->is_vector()) &&
         (ir::bit_width(type->scalar) == 32 || type->scalar == Scalar::f16);
}

void check_combination(Context& context, const Attributes& attributes, const Type* type,
                       const StageVariable& variable) {
  const auto require = [&](std::string_view name, bool holds, std::string_view rule) {
    const Attribute* attribute = find_attribute(attributes, name);
    if (attribute != nullptr && !holds) context.fail(attribute->location, "@{} {}", name, rule);
  };
  require("location", variable.builtin.empty(), "cannot stand with @builtin");
  require("location", can_have_location(type),
          "needs f32, f16, i32, u32 or a vector of one, not " + variable.type);
  require("interpolate", variable.location.has_value(), "needs @location");
  require("invariant", variable.builtin == "position", "needs @builtin(position)");
  require("blend_src", variable.location == 0U, "needs @location(0)");
  require("blend_src", variable.blend_source <= 1U, "takes 0 or 1");
}

}  // namespace

const StageBuiltin* find_stage_builtin(std::string_view name) {
  const StageBuiltin* found = std::ranges::find(stage_builtins, name, &StageBuiltin::name);
  return found == std::end(stage_builtins) ? nullptr : found;
}

StageVariable describe_variable(Context& context, const Attributes& attributes, const Type* type) {
  StageVariable variable{.type = shown(type),
                         .location = attribute_number(context, attributes, "location"),
                         .blend_source = attribute_number(context, attributes, "blend_src"),
                         .scalar = static_cast<DType>(type->scalar),
                         .components = static_cast<std::uint32_t>(type->leaves),
                         .invariant = find_attribute(attributes, "invariant") != nullptr};
  if (const Attribute* builtin = find_attribute(attributes, "builtin")) {
    check_builtin(context, *builtin, type);
    variable.builtin = builtin->words[0].text;
  }
  if (const Attribute* interpolate = find_attribute(attributes, "interpolate")) {
    read_interpolation(context, *interpolate, variable);
  }
  if (const Attribute* blend = find_attribute(attributes, "blend_src")) {
    require_enabled(context, "dual_source_blending", "@blend_src", blend->location);
  }
  check_combination(context, attributes, type, variable);
  return variable;
}

void check_stage_members(Context& context, const Declaration& structure, const Type* type) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> owners;
  std::size_t sources = 0;
  for (std::size_t i = 0; i < type->count; ++i) {
    const Declaration& member = *structure.members[i];
    if (member.attributes.empty()) continue;
    const StageVariable variable = describe_variable(context, member.attributes, type->part(i));
    if (!variable.location) continue;
    if (variable.blend_source) ++sources;
    const auto [owner, is_new] =
        owners.try_emplace({*variable.location, variable.blend_source.value_or(0)}, i);
    if (is_new) continue;
    context.fail(member.location, "'{}' and '{}' both have @location({})",
                 structure.members[owner->second]->name, member.name, *variable.location);
  }
  if (sources == 0) return;
  if (sources != 2 || owners.size() != 2 ||
      type->part(owners.begin()->second) != type->part(owners.rbegin()->second)) {
    context.fail(structure.location,
                 "'{}' uses @blend_src, so it needs just two members with @location, of one type: "
                 "one with @blend_src(0) and one with @blend_src(1)",
                 structure.name);
  }
}

}  // namespace weft::wgsl
