#include "compiler/emit/msl/stage.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "compiler/emit/c/printer.hpp"
#include "compiler/emit/msl/textures.hpp"
#include "compiler/ir/texture_types.hpp"

namespace weft::msl {
namespace {

using namespace ir;

// An input is a parameter that has the name of its attribute.
std::string_view attribute_for(std::string_view builtin) {
  static constexpr std::pair<std::string_view, std::string_view> attributes[] = {
      {"local_invocation_id", "thread_position_in_threadgroup"},
      {"local_invocation_index", "thread_index_in_threadgroup"},
      {"global_invocation_id", "thread_position_in_grid"},
      {"workgroup_id", "threadgroup_position_in_grid"},
      {"num_workgroups", "threadgroups_per_grid"},
      {"subgroup_invocation_id", "thread_index_in_simdgroup"},
      {"subgroup_size", "threads_per_simdgroup"},
      {"subgroup_id", "simdgroup_index_in_threadgroup"},
      {"num_subgroups", "simdgroups_per_threadgroup"},
      {"vertex_index", "vertex_id"},
      {"instance_index", "instance_id"},
      {"primitive_index", "primitive_id"},
      {"sample_index", "sample_id"},
      {"frag_depth", "depth(any)"},
      {"clip_distances", "clip_distance"}};
  for (const auto& [name, attribute] : attributes) {
    if (name == builtin) return attribute;
  }
  return builtin;
}

std::string interpolation_of(const StageVariable& variable) {
  static constexpr std::string_view places[] = {"center", "centroid", "sample"};
  if (variable.interpolation == Interpolation::flat) return "flat";
  return formatted("{}_{}perspective", places[static_cast<std::size_t>(variable.sampling)],
                   variable.interpolation == Interpolation::linear ? "no_" : "");
}

std::string attributes_of(const StageVariable& variable, ShaderStage stage, bool is_input) {
  if (!variable.location) {
    return formatted("{}{}", attribute_for(variable.builtin),
                     variable.invariant ? ", invariant" : "");
  }
  const std::uint32_t location = *variable.location;
  if (stage == ShaderStage::vertex) {
    return is_input ? formatted("attribute({})", location) : formatted("user(locn{})", location);
  }
  if (is_input) return formatted("user(locn{}), {}", location, interpolation_of(variable));
  if (!variable.blend_source) return formatted("color({})", location);
  return formatted("color({}), index({})", location, *variable.blend_source);
}

std::string member(const StageVariable& variable, std::string_view name, ShaderStage stage,
                   bool is_input) {
  const std::string attributes = attributes_of(variable, stage, is_input);
  if (variable.builtin == "clip_distances") {
    return formatted("  f32 {} [[{}]] [{}];\n", name, attributes, variable.components);
  }
  const auto scalar = static_cast<Scalar>(variable.scalar);
  return formatted("  {} {} [[{}]];\n", native_type(scalar, variable.components), name, attributes);
}

std::vector<std::string> names_of(const std::vector<StageVariable>& variables) {
  emit::Names names;
  std::vector<std::string> result;
  result.reserve(variables.size());
  for (const StageVariable& variable : variables) {
    result.push_back(names.claim(variable.name.empty() ? "result" : variable.name));
  }
  return result;
}

bool has_location(const StageVariable& variable) { return variable.location.has_value(); }

}  // namespace

Stage::Stage(const Module& module, bool draws_points)
    : module_(module),
      draws_points_(draws_points && module.stage == ShaderStage::vertex),
      input_names_(names_of(module.inputs)),
      output_names_(names_of(module.outputs)) {
  // Naming the sample makes a fragment function run for each, even if nothing reads it.
  for (const StageVariable& input : module.inputs) {
    if (input.builtin == "sample_index") builtins_[attribute_for(input.builtin)] = "u32";
  }
  walk(module, [&](const Node& node) {
    if (const std::string_view attribute = attribute_of(node); !attribute.empty()) {
      builtins_[attribute] = native_type(node.type->scalar, node.type->width());
    }
  });
}

std::string_view Stage::attribute_of(const Node& node) const {
  if (node.op == Op::stage_input) return attribute_for(module_.inputs[node.literals[0]].builtin);
  if (node.op != Op::builtin_value) return {};
  return attribute_for(name_of(static_cast<BuiltinValue>(node.literals[0])));
}

std::string Stage::declarations() const {
  std::string inputs, outputs;
  for (std::size_t i = 0; i < input_names_.size(); ++i) {
    const StageVariable& input = module_.inputs[i];
    if (input.location) inputs += member(input, input_names_[i], module_.stage, true);
  }
  for (std::size_t i = 0; i < output_names_.size(); ++i) {
    outputs += member(module_.outputs[i], output_names_[i], module_.stage, false);
  }
  if (draws_points_) outputs += "  f32 point_size [[point_size]];\n";
  return (inputs.empty() ? "" : formatted("struct Inputs {{\n{}}};\n", inputs)) +
         (outputs.empty() ? "" : formatted("struct Outputs {{\n{}}};\n", outputs));
}

std::string Stage::head() const {
  if (module_.stage == ShaderStage::compute) {
    return formatted("[[max_total_threads_per_threadgroup({})]] kernel void",
                     module_.invocations());
  }
  return formatted("{} {}", name_of(module_.stage), output_names_.empty() ? "void" : "Outputs");
}

std::vector<std::string> Stage::parameters() const {
  std::vector<std::string> parameters;
  if (std::ranges::any_of(module_.inputs, has_location)) {
    parameters.emplace_back("Inputs inputs [[stage_in]]");
  }
  for (const auto& [attribute, type] : builtins_) {
    parameters.push_back(formatted("{0} {1} [[{1}]]", type, attribute));
  }
  return parameters;
}

std::vector<std::string> Stage::prologue() const {
  std::vector<std::string> statements;
  if (!output_names_.empty()) statements.push_back(formatted("Outputs {} = {{}};", result));
  if (draws_points_) statements.push_back(formatted("{}.point_size = 1.0f;", result));
  return statements;
}

std::string Stage::read(const Node& node) const {
  const std::string_view attribute = attribute_of(node);
  return from_native(*node.type, attribute.empty() ? "inputs." + input_names_[node.literals[0]]
                                                   : std::string(attribute));
}

std::string Stage::write(const Node& node, const std::string& value) const {
  const Type& type = *node.operands[0]->type;
  const std::string place = formatted("{}.{}", result, output_names_[node.literals[0]]);
  if (!type.is(Type::Kind::array)) {
    return formatted("{} = {}", place, emit::bare(to_native(type, value)));
  }
  return formatted("for (int i = 0; i < {}; ++i) {}[i] = {}.at[i]", type.count, place, value);
}

}  // namespace weft::msl
