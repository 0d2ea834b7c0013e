#include "compiler/wgsl/semantics/function.hpp"

#include <utility>

#include "compiler/ir/texture_types.hpp"
#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/kernel_inputs.hpp"
#include "compiler/wgsl/semantics/stage.hpp"
#include "compiler/wgsl/semantics/statement.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

constexpr ShaderStage stages[] = {ShaderStage::compute, ShaderStage::vertex, ShaderStage::fragment};

void check_signature(Context& context, const Declaration& function) {
  const Attributes& attributes = function.attributes;
  check_attributes(context, attributes, Place::function);
  const std::optional<ShaderStage> stage = stage_of(function);
  for (const ShaderStage other : stages) {
    const Attribute* attribute = find_attribute(attributes, ir::name_of(other));
    if (attribute == nullptr || other == stage) continue;
    context.fail(attribute->location, "@{} cannot stand with @{}", attribute->name,
                 ir::name_of(*stage));
  }
  check_attributes(context, function.result_attributes,
                   stage ? Place::entry_result : Place::result);
  const bool is_kernel = stage == ShaderStage::compute;
  if (is_kernel != (find_attribute(attributes, "workgroup_size") != nullptr)) {
    context.fail(function.location, "'{}' has {}", function.name,
                 is_kernel ? "@compute, so it needs @workgroup_size(...)"
                           : "@workgroup_size, so it needs @compute");
  }
  if (const Attribute* size = find_attribute(attributes, "subgroup_size"); size && !is_kernel) {
    context.fail(size->location, "@subgroup_size needs @compute");
  }
  if (is_kernel && function.type != nullptr) {
    context.fail(function.type->location, "a compute entry point cannot return a value");
  }
  if (function.type == nullptr && find_attribute(attributes, "must_use") != nullptr) {
    context.fail(function.location, "'{}' has @must_use but returns nothing", function.name);
  }
}

// A structure with no attributes of its own is one input for each member.
template <class Inputs>
Node* read_parameter(Context& context, Inputs& inputs, const Declaration& parameter,
                     const Type* type) {
  if (!type->is(Type::Kind::structure) || !parameter.attributes.empty()) {
    return inputs.read(parameter, type);
  }
  const Declaration& structure = structure_named_by(*parameter.type);
  std::vector<Node*> parts(type->count);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = inputs.read(*structure.members[i], type->part(i));
  }
  return context.at(parameter.location).construct(type, std::move(parts));
}

void lower_parameters(Context& context, const Declaration& declaration, ir::Function& function,
                      std::optional<StageInterface>& stage) {
  std::optional<KernelInputs> kernel;
  if (stage_of(declaration) == ShaderStage::compute) kernel.emplace(context, declaration);
  for (const Declaration* parameter : declaration.members) {
    check_attributes(context, parameter->attributes,
                     kernel || stage ? Place::entry_parameter : Place::parameter);
    const Type* type = resolve_type(context, *parameter->type);
    if (!type->is_pointer()) {
      require_constructible(context, type, "a parameter", parameter->type->location);
    }
    Node* node = kernel  ? read_parameter(context, *kernel, *parameter, type)
                 : stage ? read_parameter(context, *stage, *parameter, type)
                         : context.builder.module.new_node(Op::parameter, type);
    if (node->op == Op::parameter) function.parameters.push_back(node);
    node->name = parameter->name;
    node->location = parameter->location;
    context.entity(*parameter).value = {node, Stage::runtime};
  }
}

}  // namespace

ir::Function* lower_function(Context& context, const Declaration& declaration) {
  check_signature(context, declaration);
  const FilterScope filters(context, declaration.attributes);
  ir::Function& function = *context.builder.module.new_function();
  function.name = declaration.name;
  function.location = declaration.location;
  function.result = context.types.none();
  if (declaration.type != nullptr) {
    function.result = resolve_type(context, *declaration.type);
    require_constructible(context, function.result, "a result", declaration.type->location);
  }
  std::optional<StageInterface> stage;
  if (const auto which = stage_of(declaration); which && which != ShaderStage::compute) {
    stage.emplace(context, declaration, *which);
  }
  context.discarded.clear();
  context.builder.inside(function.body, [&] {
    lower_parameters(context, declaration, function, stage);
    lower_body(context, declaration, function.result);
  });
  context.unreachable[&function] = std::exchange(context.discarded, {});
  if (stage) stage->write_result(function);
  return &function;
}

std::optional<ShaderStage> stage_of(const Declaration& declaration) {
  if (declaration.kind != Declaration::Kind::function) return std::nullopt;
  for (const ShaderStage stage : stages) {
    if (find_attribute(declaration.attributes, ir::name_of(stage)) != nullptr) return stage;
  }
  return std::nullopt;
}

}  // namespace weft::wgsl
