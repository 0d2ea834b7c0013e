#include "compiler/wgsl/semantics/kernel_inputs.hpp"

#include <algorithm>
#include <bit>

#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using ir::BuiltinValue;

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

// See ir/subgroup_size.hpp.
void ask_for_subgroups(Context& context, const Attribute& attribute) {
  require_enabled(context, "subgroup_size_control", "@subgroup_size", attribute.location);
  Value size;
  context.builder.inside(context.discarded,
                         [&] { size = lower_value(context, *attribute.arguments[0]); });
  require_integer(context, size, "a subgroup size");
  require_stage(context, size, Stage::override_, "a subgroup size");
  if (!context.is_known(size)) return;
  const ir::Bits width = size.node->bits();
  if (is_negative(*size.node) || !std::has_single_bit(width) || width > limits::invocations.most) {
    context.fail(size.location, "a subgroup size must be a power of two up to {}, not {}",
                 limits::invocations.most, shown_scalar(*size.node));
  }
  context.at(attribute.location)
      .builtin_value(BuiltinValue::subgroup_size, context.types.scalar(Scalar::u32))
      ->literals.push_back(width);
}

const Input& input_of(Context& context, const Declaration& declaration) {
  for (const std::string_view name : {"location", "interpolate", "invariant", "blend_src"}) {
    if (const Attribute* attribute = find_attribute(declaration.attributes, name)) {
      context.fail(attribute->location, "an input of a compute kernel cannot have @{}", name);
    }
  }
  const Attribute* builtin = find_attribute(declaration.attributes, "builtin");
  if (builtin == nullptr) {
    context.fail(declaration.location,
                 "'{}' needs @builtin(...): a kernel's data comes in module-scope variables",
                 declaration.name);
  }
  const Word& word = builtin->words[0];
  if (builtin->words.size() == 2) {
    context.fail(builtin->words[1].location, "only frag_depth takes a mode");
  }
  for (const Input& input : inputs) {
    if (input.name == word.text) return input;
  }
  context.fail(word.location, "'{}' is not a built-in value of a compute kernel", word.text);
}

}  // namespace

KernelInputs::KernelInputs(Context& context, const Declaration& entry)
    : context_(context), size_(workgroup_size_of(context, entry)) {
  if (const Attribute* size = find_attribute(entry.attributes, "subgroup_size")) {
    ask_for_subgroups(context, *size);
  }
}

Node* KernelInputs::read(const Declaration& declaration, const Type* type) {
  const Input& input = input_of(context_, declaration);
  if (!used_.insert(input.name).second) {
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

Node* KernelInputs::linear_index(BuiltinValue source, Scalar scalar) {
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
