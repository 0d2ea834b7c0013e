#include "compiler/wgsl/semantics/function.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "compiler/ir/texture_types.hpp"
#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/stage.hpp"
#include "compiler/wgsl/semantics/statement.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using ir::BuiltinValue;

constexpr ShaderStage stages[] = {ShaderStage::compute, ShaderStage::vertex, ShaderStage::fragment};

// An input of the compute stage.
struct Input {
  std::string_view name;
  BuiltinValue source;
  std::uint32_t width;
  bool is_linear = false;  // The source's three components as one index.
};

constexpr Input inputs[] = {
    {"local_invocation_id", BuiltinValue::local_invocation_id, 3},
    {"local_invocation_index", BuiltinValue::local_invocation_index, 1},
    {"global_invocation_id", BuiltinValue::global_invocation_id, 3},
    {"global_invocation_index", BuiltinValue::global_invocation_id, 1, true},
    {"workgroup_id", BuiltinValue::workgroup_id, 3},
    {"workgroup_index", BuiltinValue::workgroup_id, 1, true},
    {"num_workgroups", BuiltinValue::num_workgroups, 3},
    {"subgroup_invocation_id", BuiltinValue::subgroup_invocation_id, 1},
    {"subgroup_size", BuiltinValue::subgroup_size, 1},
    {"subgroup_id", BuiltinValue::subgroup_id, 1},
    {"num_subgroups", BuiltinValue::num_subgroups, 1},
};

// Builds the values of one entry point's parameters.
class InputReader {
 public:
  InputReader(Context& context, const Declaration& entry)
      : context_(context), size_(workgroup_size_of(context, entry)) {
    if (const Attribute* size = find_attribute(entry.attributes, "subgroup_size")) {
      ask_for_subgroups(*size);
    }
  }

  Node* read_parameter(const Declaration& parameter, const Type* type) {
    if (!type->is(Type::Kind::structure) || !parameter.attributes.empty()) {
      return read(parameter, type);
    }
    const Declaration& structure = structure_named_by(*parameter.type);
    std::vector<Node*> parts(type->count);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i] = read(*structure.members[i], type->part(i));
    }
    return context_.at(parameter.location).construct(type, std::move(parts));
  }

 private:
  // See ir/subgroup_size.hpp.
  void ask_for_subgroups(const Attribute& attribute) {
    require_enabled(context_, "subgroup_size_control", "@subgroup_size", attribute.location);
    Value size;
    context_.builder.inside(context_.discarded,
                            [&] { size = lower_value(context_, *attribute.arguments[0]); });
    require_integer(context_, size, "a subgroup size");
    require_stage(context_, size, Stage::override_, "a subgroup size");
    if (!context_.is_known(size)) return;
    const ir::Bits width = size.node->bits();
    if (is_negative(*size.node) || !std::has_single_bit(width) ||
        width > limits::invocations.most) {
      context_.fail(size.location, "a subgroup size must be a power of two up to {}, not {}",
                    limits::invocations.most, shown_scalar(*size.node));
    }
    context_.at(attribute.location)
        .builtin_value(BuiltinValue::subgroup_size, context_.types.scalar(Scalar::u32))
        ->literals.push_back(width);
  }

  const Input& input_of(const Declaration& declaration) const {
    for (const std::string_view name : {"location", "interpolate", "invariant", "blend_src"}) {
      if (const Attribute* attribute = find_attribute(declaration.attributes, name)) {
        context_.fail(attribute->location, "an input of a compute kernel cannot have @{}", name);
      }
    }
    const Attribute* builtin = find_attribute(declaration.attributes, "builtin");
    if (builtin == nullptr) {
      context_.fail(declaration.location,
                    "'{}' needs @builtin(...): a kernel's data comes in module-scope variables",
                    declaration.name);
    }
    const Word& word = builtin->words[0];
    if (builtin->words.size() == 2) {
      context_.fail(builtin->words[1].location, "only frag_depth takes a mode");
    }
    for (const Input& input : inputs) {
      if (input.name == word.text) return input;
    }
    context_.fail(word.location, "'{}' is not a built-in value of a compute kernel", word.text);
  }

  Node* read(const Declaration& declaration, const Type* type) {
    const Input& input = input_of(declaration);
    if (std::exchange(used_[&input - inputs], true)) {
      context_.fail(declaration.location, "@builtin({}) is given twice", input.name);
    }
    const Type* wanted = context_.types.vector(Scalar::u32, input.width);
    const bool may_be_wide = input.is_linear || input.name == "global_invocation_id";
    const Type* wide = context_.types.vector(Scalar::u64, input.width);
    if (type != wanted && !(may_be_wide && type == wide)) {
      context_.fail(declaration.type->location, "@builtin({}) must be {}{}, not {}", input.name,
                    shown(wanted), may_be_wide ? " or " + shown(wide) : "", shown(type));
    }
    ir::Builder& builder = context_.at(declaration.location);
    return input.is_linear ? linear_index(input.source, type->scalar)
                           : builder.builtin_value(input.source, type);
  }

  Node* linear_index(BuiltinValue source, Scalar scalar) {
    ir::Builder& builder = context_.builder;
    const Type* triple = context_.types.vector(scalar, 3);
    const auto read_narrow = [&](BuiltinValue which) {
      return builder.convert(builder.builtin_value(which, context_.types.vector(Scalar::u32, 3)),
                             scalar);
    };
    const bool is_global = source == BuiltinValue::global_invocation_id;
    Node* id = is_global ? builder.builtin_value(source, triple) : read_narrow(source);
    Node* extent = read_narrow(BuiltinValue::num_workgroups);
    if (is_global) {
      Node* size = builder.constant(triple, {size_[0], size_[1], size_[2]});
      extent = builder.op(Op::multiply, {extent, size});
    }
    Node* index = builder.extract(id, 2);
    for (const std::uint64_t axis : {1, 0}) {
      index = builder.op(Op::multiply, {index, builder.extract(extent, axis)});
      index = builder.op(Op::add, {index, builder.extract(id, axis)});
    }
    return index;
  }

  Context& context_;
  std::array<std::uint32_t, 3> size_;
  std::array<bool, std::size(inputs)> used_{};
};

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

void lower_parameters(Context& context, const Declaration& declaration, ir::Function& function,
                      std::optional<StageInterface>& stage) {
  std::optional<InputReader> reader;
  if (stage_of(declaration) == ShaderStage::compute) reader.emplace(context, declaration);
  for (const Declaration* parameter : declaration.members) {
    check_attributes(context, parameter->attributes,
                     reader || stage ? Place::entry_parameter : Place::parameter);
    const Type* type = resolve_type(context, *parameter->type);
    if (!type->is_pointer()) {
      require_constructible(context, type, "a parameter", parameter->type->location);
    }
    Node* node = reader  ? reader->read_parameter(*parameter, type)
                 : stage ? stage->read_parameter(*parameter, type)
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

std::array<std::uint32_t, 3> workgroup_size_of(Context& context, const Declaration& entry) {
  const Attribute& attribute = *find_attribute(entry.attributes, "workgroup_size");
  std::array<std::uint32_t, 3> size{1, 1, 1};
  const Type* concrete = nullptr;
  std::uint64_t invocations = 1;
  for (std::size_t axis = 0; axis < attribute.arguments.size(); ++axis) {
    Value value;
    context.builder.inside(context.discarded,
                           [&] { value = lower_value(context, *attribute.arguments[axis]); });
    require_integer(context, value, "a workgroup size");
    require_stage(context, value, Stage::override_, "a workgroup size");
    if (concrete == nullptr && !ir::is_abstract(value.type()->scalar)) concrete = value.type();
    if (concrete != nullptr) converted(context, value, concrete, "like the one before, this size");
    if (!context.is_known(value)) continue;
    if (is_negative(*value.node) || value.node->bits() == 0) {
      context.fail(value.location, "a workgroup size must be at least 1, not {}",
                   shown_scalar(*value.node));
    }
    invocations *= std::min(value.node->bits(), limits::invocations.most + 1);
    context.reporter.require_within(limits::invocations, invocations, value.location);
    size[axis] = static_cast<std::uint32_t>(value.node->bits());
  }
  return size;
}

}  // namespace weft::wgsl
