#include "compiler/wgsl/semantics/declaration.hpp"

#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/function.hpp"
#include "compiler/wgsl/semantics/overrides.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using Kind = Declaration::Kind;

// A declaration's type, stated or inferred, and its initializer with that type, if it has one.
struct Typed {
  const Type* type = nullptr;
  Value value;
};

Typed type_and_value(Context& context, const Declaration& declaration) {
  const Type* type = declaration.type ? resolve_type(context, *declaration.type) : nullptr;
  if (declaration.value == nullptr) return {type};
  Value value = lower_value(context, *declaration.value);
  if (type != nullptr) {
    value = converted(context, value, type, "the initializer of", declaration.name);
  } else if (declaration.kind != Kind::const_) {
    value = concretized(context, value);
  }
  return {value.type(), value};
}

Value lower_const(Context& context, const Declaration& declaration) {
  const Value value = type_and_value(context, declaration).value;
  require_stage(context, value, Stage::constant, "the initializer of a 'const'");
  return value;
}

void require_overridable(Context& context, const Declaration& declaration, const Type* type) {
  if (type->is_scalar()) return;
  context.fail(declaration.location, "an override must be a scalar, not {}", shown(type));
}

// With a stated type, a default that is replaced need not suit it: the type may be replaced too.
Value lower_constant_parameter(Context& context, const Declaration& declaration) {
  const bool needs_default = declaration.given == nullptr || declaration.type == nullptr;
  const Value fallback = needs_default ? lower_const(context, declaration) : Value{};
  const Type* type = needs_default ? fallback.type() : resolve_type(context, *declaration.type);
  require_overridable(context, declaration, type);
  return declaration.given == nullptr ? fallback : given_constant(context, declaration, type);
}

Value lower_let(Context& context, const Declaration& declaration) {
  Node* node = type_and_value(context, declaration).value.node;
  if (node->name.empty() && !node->is_constant()) node->name = declaration.name;
  return {node, Stage::runtime};
}

Value lower_override(Context& context, const Declaration& declaration) {
  const auto [type, value] = type_and_value(context, declaration);
  require_overridable(context, declaration, type);
  if (value.node != nullptr) {
    require_stage(context, value, Stage::override_, "the initializer of an override");
  }
  if (context.overrides_known) return {value.node, Stage::override_};
  return {context.builder.module.new_node(Op::parameter, type), Stage::override_};
}

Memory memory_of(Context& context, const Declaration& variable) {
  const std::vector<Expression*>& arguments = variable.template_arguments;
  if (arguments.size() > 2) {
    context.fail(arguments[2]->location, "'var' takes only an address space and an access mode");
  }
  if (arguments.empty()) return {};
  return resolve_memory(context, *arguments[0], arguments.size() == 2 ? arguments[1] : nullptr);
}

Value lower_local_variable(Context& context, const Declaration& declaration) {
  const Memory memory = memory_of(context, declaration);
  if (memory.space != ir::Space::function) {
    context.fail(declaration.location, "a {} variable must be declared outside of any function",
                 ir::name_of(memory.space));
  }
  const auto [type, value] = type_and_value(context, declaration);
  require_storable(context, type, memory, declaration.location);
  Node* node = context.at(declaration.location).variable(type, value.node);
  node->name = declaration.name;
  return {.node = node, .form = Value::Form::reference};
}

Value lower_global_variable(Context& context, const Declaration& declaration) {
  Memory memory = memory_of(context, declaration);
  auto [type, value] = type_and_value(context, declaration);
  const bool is_handle = type->is_handle() && declaration.template_arguments.empty();
  if (is_handle) {
    memory = {ir::Space::handle, ir::Access::read};
    type = type->element;
  } else if (memory.space == ir::Space::function) {
    context.fail(declaration.location,
                 "the module-scope variable '{}' needs an address space: var<storage>, "
                 "var<uniform>, var<immediate>, var<workgroup> or var<private>",
                 declaration.name);
  } else {
    require_storable(context, type, memory, declaration.location);
  }
  if (value.node != nullptr) {
    if (memory.space != ir::Space::private_) {
      context.fail(value.location, "a {} variable cannot have an initializer",
                   ir::name_of(memory.space));
    }
    require_stage(context, value, Stage::override_, "the initializer of a private variable");
  }
  Node* node = context.builder.module.new_node(
      Op::global, context.types.pointer(memory.space, type, memory.access));
  node->name = declaration.name;
  node->location = declaration.location;
  ir::Global& global = context.entity(declaration).global;
  global = {.pointer = node, .initializer = value.node};
  const Attributes& attributes = declaration.attributes;
  check_attributes(context, attributes, global.is_binding() ? Place::binding : Place::variable);
  global.group = attribute_number(context, attributes, "group");
  global.binding = attribute_number(context, attributes, "binding");
  return {.node = node, .form = is_handle ? Value::Form::value : Value::Form::reference};
}

void check_assertion(Context& context, const Declaration& assertion) {
  const Value value = converted(context, lower_value(context, *assertion.value),
                                context.types.scalar(Scalar::boolean), "an assertion");
  require_stage(context, value, Stage::constant, "an assertion");
  if (value.node->bits() == 0) context.fail(assertion.location, "this const_assert is false");
}

}  // namespace

void lower_declaration(Context& context, const Declaration& declaration) {
  const Kind kind = declaration.kind;
  if (kind != Kind::function && kind != Kind::var) {
    check_attributes(context, declaration.attributes,
                     kind == Kind::override_ ? Place::override_ : Place::declaration);
  }
  Entity& entity = context.entity(declaration);
  switch (kind) {
    case Kind::const_:
      entity.value = declaration.is_parameter ? lower_constant_parameter(context, declaration)
                                              : lower_const(context, declaration);
      break;
    case Kind::let: entity.value = lower_let(context, declaration); break;
    case Kind::override_: entity.value = lower_override(context, declaration); break;
    case Kind::var:
      entity.value = declaration.is_global ? lower_global_variable(context, declaration)
                                           : lower_local_variable(context, declaration);
      break;
    case Kind::alias: entity.type = resolve_type(context, *declaration.type); break;
    case Kind::structure: entity.type = resolve_structure(context, declaration); break;
    case Kind::function: entity.function = lower_function(context, declaration); break;
    default: check_assertion(context, declaration);
  }
}

}  // namespace weft::wgsl
