#include "compiler/wgsl/semantics/attributes.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "base/suggest.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"

namespace weft::wgsl {
namespace {

using Words = std::span<const std::string_view>;

constexpr unsigned on(Place place) { return 1U << static_cast<unsigned>(place); }

struct Rule {
  std::string_view name;
  unsigned places;
  std::size_t least_arguments;
  std::size_t most_arguments;
};

constexpr unsigned on_interface =
    on(Place::entry_parameter) | on(Place::entry_result) | on(Place::member);

constexpr Rule rules[] = {
    {"align", on(Place::member), 1, 1},
    {"binding", on(Place::binding), 1, 1},
    {"blend_src", on(Place::member), 1, 1},
    {"builtin", on_interface, 1, 2},
    {"compute", on(Place::function), 0, 0},
    {"diagnostic", on(Place::function) | on(Place::statement), 2, 3},
    {"fragment", on(Place::function), 0, 0},
    {"group", on(Place::binding), 1, 1},
    {"id", on(Place::override_), 1, 1},
    {"interpolate", on_interface, 1, 2},
    {"invariant", on_interface, 0, 0},
    {"location", on_interface, 1, 1},
    {"must_use", on(Place::function), 0, 0},
    {"size", on(Place::member), 1, 1},
    {"subgroup_size", on(Place::function), 1, 1},
    {"unroll", on(Place::statement), 0, 0},
    {"vertex", on(Place::function), 0, 0},
    {"workgroup_size", on(Place::function), 1, 3},
};

constexpr std::string_view place_names[] = {"a function",
                                            "an entry point's parameter",
                                            "an entry point's result",
                                            "a parameter of a function that is no entry point",
                                            "this function's result",
                                            "a structure's member",
                                            "a variable that the host supplies",
                                            "a private or workgroup variable",
                                            "an override",
                                            "a statement",
                                            "this declaration"};

constexpr std::string_view extensions[] = {
    "clip_distances",  "dual_source_blending",  "f16",      "primitive_index",
    "subgroup_matrix", "subgroup_size_control", "subgroups"};
constexpr std::string_view features[] = {"buffer_view",
                                         "fragment_depth",
                                         "immediate_address_space",
                                         "linear_indexing",
                                         "packed_4x8_integer_dot_product",
                                         "pointer_composite_access",
                                         "readonly_and_readwrite_storage_textures",
                                         "subgroup_id",
                                         "subgroup_uniformity",
                                         "texture_and_sampler_let",
                                         "texture_formats_tier1",
                                         "uniform_buffer_standard_layout",
                                         "unrestricted_pointer_parameters"};
constexpr std::string_view absent_features[] = {"swizzle_assignment"};

// clang-format off
constexpr std::string_view builtin_values[] = {
    "clip_distances", "frag_depth", "front_facing", "global_invocation_id",
    "global_invocation_index", "instance_index", "local_invocation_id", "local_invocation_index",
    "num_subgroups", "num_workgroups", "position", "primitive_index", "sample_index", "sample_mask",
    "subgroup_id", "subgroup_invocation_id", "subgroup_size", "vertex_index", "workgroup_id",
    "workgroup_index"};
// clang-format on

std::size_t position_in(Words words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) - words.begin();
}

bool contains(Words words, std::string_view word) {
  return position_in(words, word) < words.size();
}

const Rule& rule_of(Context& context, const Attribute& attribute) {
  for (const Rule& rule : rules) {
    if (rule.name == attribute.name) return rule;
  }
  std::vector<std::string_view> names;
  for (const Rule& rule : rules) names.push_back(rule.name);
  context.fail(attribute.location, "unknown attribute '{}'{}", attribute.name,
               did_you_mean(attribute.name, names));
}

void apply_filters(Context& context, const Attributes& attributes) {
  static constexpr std::string_view severities[] = {"off", "info", "warning", "error"};
  static constexpr std::string_view known[] = {"derivative_uniformity",
                                               "subgroup_matrix_uniformity", "subgroup_uniformity"};
  std::map<std::pair<std::string_view, std::string_view>, Severity> given;
  for (const Attribute& filter : attributes) {
    if (filter.name != "diagnostic") continue;
    const Word& level = filter.words[0];
    const Word& rule = filter.words[1];
    if (!contains(severities, level.text)) {
      context.fail(level.location, "unknown severity '{}'; use off, info, warning or error",
                   level.text);
    }
    const auto severity = static_cast<Severity>(position_in(severities, level.text));
    const std::string_view second = filter.words.size() == 3 ? filter.words[2].text : "";
    if (given.emplace(std::pair(rule.text, second), severity).first->second != severity) {
      context.fail(filter.location, "this filter conflicts with an earlier one for '{}'",
                   rule.text);
    }
    if (!second.empty()) continue;  // Another implementation's rule.
    if (rule.text == "subgroup_uniformity") context.subgroup_uniformity = severity;
    if (rule.text == "derivative_uniformity") context.derivative_uniformity = severity;
    if (rule.text == "subgroup_matrix_uniformity") context.matrix_uniformity = severity;
    if (contains(known, rule.text)) continue;
    context.reporter.report(
        Severity::warning, rule.location,
        formatted("unknown diagnostic rule '{}'{}", rule.text, did_you_mean(rule.text, known)));
  }
}

void require_offered(Context& context, const Word& word, std::string_view what, Words offered,
                     Words absent = {}) {
  if (contains(offered, word.text)) return;
  if (contains(absent, word.text)) {
    context.reporter.unsupported(word.location, formatted("the {} '{}'", what, word.text));
  }
  context.fail(word.location, "unknown {} '{}'{}", what, word.text,
               did_you_mean(word.text, offered));
}

void check_argument_count(Context& context, const Attribute& attribute, const Rule& rule) {
  const std::size_t given = attribute.arguments.size() + attribute.words.size();
  if (given >= rule.least_arguments && given <= rule.most_arguments) return;
  context.fail(attribute.location, "@{} takes {}{} argument{}, not {}", rule.name,
               rule.least_arguments < rule.most_arguments ? "1 to " : "", rule.most_arguments,
               rule.most_arguments == 1 ? "" : "s", given);
}

}  // namespace

void check_attributes(Context& context, const Attributes& attributes, Place place) {
  unsigned seen = 0;
  for (const Attribute& attribute : attributes) {
    const Rule& rule = rule_of(context, attribute);
    if ((rule.places & on(place)) == 0) {
      context.fail(attribute.location, "@{} cannot stand on {}", rule.name,
                   place_names[static_cast<std::size_t>(place)]);
    }
    const unsigned bit = 1U << (&rule - rules);
    if ((seen & bit) != 0 && rule.name != "diagnostic") {
      context.fail(attribute.location, "@{} is given twice", rule.name);
    }
    seen |= bit;
    check_argument_count(context, attribute, rule);
  }
  if (const Attribute* builtin = find_attribute(attributes, "builtin")) {
    require_offered(context, builtin->words[0], "built-in value", builtin_values);
  }
}

std::size_t require_word(Context& context, const Word& word, std::string_view what, Words names) {
  require_offered(context, word, what, names);
  return position_in(names, word.text);
}

std::optional<std::uint32_t> attribute_number(Context& context, const Attributes& attributes,
                                              std::string_view name) {
  const Attribute* attribute = find_attribute(attributes, name);
  if (attribute == nullptr) return std::nullopt;
  const Value value = lower_value(context, *attribute->arguments[0]);
  require_integer(context, value, "an attribute's argument");
  require_stage(context, value, Stage::constant, "an attribute's argument");
  constexpr std::uint32_t most = std::numeric_limits<std::uint32_t>::max();
  if (is_negative(*value.node) || value.node->bits() > most) {
    context.fail(value.location, "the argument of @{} must be from 0 to {}, not {}", name, most,
                 shown_scalar(*value.node));
  }
  return static_cast<std::uint32_t>(value.node->bits());
}

void apply_directives(Context& context) {
  for (const Attribute& directive : context.program.directives) {
    for (const Word& word : directive.words) {
      if (directive.name == "enable") {
        require_offered(context, word, "extension", extensions);
        context.enabled.insert(word.text);
      } else if (directive.name == "requires") {
        require_offered(context, word, "language feature", features, absent_features);
      }
    }
  }
  apply_filters(context, context.program.directives);
}

void require_enabled(Context& context, std::string_view extension, std::string_view what,
                     Location where) {
  if (context.enabled.contains(extension)) return;
  context.fail(where, "{} needs 'enable {};' at the top of the source", what, extension);
}

void require_f16(Context& context, Location where) {
  require_enabled(context, "f16", "f16", where);
}

FilterScope::FilterScope(Context& context, const Attributes& attributes)
    : context_(context),
      outer_for_subgroups_(context.subgroup_uniformity),
      outer_for_derivatives_(context.derivative_uniformity),
      outer_for_matrices_(context.matrix_uniformity) {
  if (!attributes.empty()) apply_filters(context, attributes);
}

}  // namespace weft::wgsl
