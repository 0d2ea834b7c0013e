#include "compiler/wgsl/semantics/types.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "base/suggest.hpp"
#include "compiler/ir/buffer_view.hpp"
#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/handle_types.hpp"
#include "compiler/wgsl/semantics/names.hpp"
#include "compiler/wgsl/semantics/stage_attributes.hpp"
#include "compiler/wgsl/semantics/tiles.hpp"

namespace weft::wgsl {
namespace {

using Kind = Type::Kind;
using ir::Access;
using ir::Space;

// While overrides have no values, an array that one sizes gets a count past this, which no other
// array has. Two such types are the same only if the same override's bare name sizes both.
constexpr std::uint64_t override_counts = std::uint64_t{1} << 48;

TypeFacts facts_of(Context& context, const Type* type) {
  if (!type->is(Kind::array) && !type->is(Kind::structure)) {
    return {.constructible = type->is_scalar() || type->is_vector() || type->is_matrix() ||
                             type->is(Kind::subgroup_matrix),
            .has_boolean = type->scalar == Scalar::boolean,
            .has_atomic = type->is(Kind::atomic),
            .has_subgroup_matrix = type->is(Kind::subgroup_matrix)};
  }
  if (const auto known = context.facts.find(type); known != context.facts.end()) {
    return known->second;
  }
  TypeFacts facts{.constructible = !type->is_runtime_array() && !ir::is_buffer(*type) &&
                                   !is_override_sized(type),
                  .has_runtime_array = type->is_runtime_array()};
  for (std::uint64_t i = 0; i < (type->is(Kind::array) ? 1 : type->count); ++i) {
    const TypeFacts part = facts_of(context, type->part(i));
    facts.depth = std::max(facts.depth, part.depth + 1);
    facts.constructible &= part.constructible;
    facts.has_boolean |= part.has_boolean;
    facts.has_atomic |= part.has_atomic;
    facts.has_runtime_array |= part.has_runtime_array;
    facts.has_subgroup_matrix |= part.has_subgroup_matrix;
  }
  return context.facts[type] = facts;
}

const Type* within_limits(Context& context, const Type* type, Location where) {
  context.reporter.require_within(limits::type_nesting, facts_of(context, type).depth, where);
  if (!is_override_sized(type)) {
    context.reporter.require_within(limits::type_size, type->size, where);
  }
  return type;
}

void require_nestable(Context& context, const Type* part, bool may_be_runtime_sized,
                      Location where) {
  if (part->is_pointer() || part->is(Kind::binding_array) || ir::is_buffer(*part) ||
      is_override_sized(part)) {
    context.fail(where, "{} cannot be part of another type", shown(part));
  }
  if (facts_of(context, part).has_runtime_array &&
      !(may_be_runtime_sized && part->is_runtime_array())) {
    context.fail(where,
                 "{} cannot stand here: a runtime-sized array can only be a whole variable, or the "
                 "last member of its outermost structure",
                 shown(part));
  }
}

Scalar component_of(Context& context, const Expression& name, const TypeName& parsed) {
  if (parsed.scalar) {
    require_arguments(context, name, 0, 0, {});
    if (parsed.scalar == Scalar::f16) require_f16(context, name.location);
    return *parsed.scalar;
  }
  require_arguments(context, name, 1, 1, "<T>");
  const Type* type = argument_type(context, *name.template_arguments[0]);
  const Scalar scalar = type->scalar;
  const auto require = [&](bool holds, std::string_view wanted) {
    if (type->is_scalar() && holds) return;
    context.fail(name.template_arguments[0]->location, "'{}' needs {}, not {}", name.name, wanted,
                 shown(type));
  };
  if (parsed.kind == Kind::matrix) require(ir::is_float(scalar), "a float type");
  if (parsed.kind == Kind::atomic) {
    require(ir::bit_width(scalar) >= 32, "i32, u32, i64, u64, f32 or f64");
  }
  require(true, "a scalar type");
  return scalar;
}

const Type* resolve_array(Context& context, const Expression& name) {
  require_arguments(context, name, 1, 2, "<T> or array<T, N>");
  const std::vector<Expression*>& arguments = name.template_arguments;
  const Type* element = argument_type(context, *arguments[0]);
  const std::uint64_t count = arguments.size() == 2 ? array_count(context, *arguments[1]) : 0;
  return make_array(context, element, count, name.location);
}

const Type* resolve_pointer(Context& context, const Expression& name) {
  require_arguments(context, name, 2, 3, "<space, T> or ptr<storage, T, access>");
  const std::vector<Expression*>& arguments = name.template_arguments;
  const Memory memory =
      resolve_memory(context, *arguments[0], arguments.size() == 3 ? arguments[2] : nullptr);
  const Type* target = argument_type(context, *arguments[1]);
  // A view of a buffer can end in a runtime-sized array wherever a buffer can be.
  const bool is_view = ir::ends_in_runtime_array(*target) &&
                       (memory.space == Space::uniform || memory.space == Space::workgroup);
  if (!is_view) require_storable(context, target, memory, arguments[1]->location);
  return context.types.pointer(memory.space, target, memory.access);
}

ir::Member resolve_member(Context& context, const Declaration& declaration, bool is_last) {
  check_attributes(context, declaration.attributes, Place::member);
  ir::Member member{std::string(declaration.name), resolve_type(context, *declaration.type)};
  require_nestable(context, member.type, is_last, declaration.type->location);
  member.align = attribute_number(context, declaration.attributes, "align");
  member.size = attribute_number(context, declaration.attributes, "size");
  if (member.align && (!std::has_single_bit(*member.align) || *member.align < member.type->align)) {
    context.fail(declaration.location, "@align({}) must be a power of two, and at least {} for {}",
                 *member.align, member.type->align, shown(member.type));
  }
  if (member.size && member.type->is_runtime_array()) {
    context.fail(declaration.location, "a runtime-sized array cannot have @size");
  }
  if (member.size && *member.size < member.type->size) {
    context.fail(declaration.location, "@size({}) is less than the {} bytes of {}", *member.size,
                 member.type->size, shown(member.type));
  }
  return member;
}

}  // namespace

bool is_override_sized(const Type* type) {
  if (ir::is_buffer(*type)) type = type->part(0);
  return type->is(Kind::array) && type->count >= override_counts;
}

std::uint64_t array_count(Context& context, const Expression& expression) {
  const Value count = lower_value(context, expression);
  require_integer(context, count, "an array's size");
  require_stage(context, count, Stage::override_, "an array's size");
  if (count.stage == Stage::override_ && !context.overrides_known) {
    return override_counts + count.node->id;
  }
  if (is_negative(*count.node) || count.node->bits() == 0) {
    context.fail(count.location, "an array's size must be greater than 0, not {}",
                 shown_scalar(*count.node));
  }
  context.reporter.require_within(limits::type_size, count.node->bits(), count.location);
  return count.node->bits();
}

void require_arguments(Context& context, const Expression& name, std::size_t least,
                       std::size_t most, std::string_view form) {
  const std::size_t given = name.template_arguments.size();
  if (given >= least && given <= most) return;
  if (most == 0) context.fail(name.location, "'{}' takes no template arguments", name.name);
  context.fail(name.location, "'{}' must be written {}{}", name.name, name.name, form);
}

const Type* argument_type(Context& context, const Expression& argument) {
  if (argument.kind != Expression::Kind::name) context.fail(argument.location, "expected a type");
  return resolve_type(context, argument);
}

std::size_t enumerant(Context& context, const Expression& expression, std::string_view what,
                      std::span<const std::string_view> names) {
  const std::string wanted = formatted("{} {}", what.starts_with('a') ? "an" : "a", what);
  if (expression.kind != Expression::Kind::name || !expression.template_arguments.empty()) {
    context.fail(expression.location, "expected {}", wanted);
  }
  if (expression.target != nullptr) refuse_name(context, expression, wanted);
  const auto found = std::find(names.begin(), names.end(), expression.name);
  if (found == names.end()) {
    context.fail(expression.location, "unknown {} '{}'{}", what, expression.name,
                 did_you_mean(expression.name, names));
  }
  return found - names.begin();
}

Access access_mode(Context& context, const Expression& expression) {
  static constexpr std::string_view modes[] = {"read", "write", "read_write"};
  return static_cast<Access>(enumerant(context, expression, "access mode", modes));
}

std::optional<TypeName> parse_type_name(std::string_view name) {
  const auto is_size = [&](std::size_t i) {
    return i < name.size() && name[i] >= '2' && name[i] <= '4';
  };
  const auto size = [&](std::size_t i) { return static_cast<std::uint32_t>(name[i] - '0'); };
  const bool is_vector = name.starts_with("vec") && is_size(3);
  if (is_vector || (name.starts_with("mat") && is_size(3) && is_size(5) && name[4] == 'x')) {
    TypeName parsed = is_vector ? TypeName{.kind = Kind::vector, .rows = size(3)}
                                : TypeName{Kind::matrix, std::nullopt, size(3), size(5)};
    const std::string_view suffix = name.substr(is_vector ? 4 : 6);
    if (suffix == "f") parsed.scalar = Scalar::f32;
    if (suffix == "h") parsed.scalar = Scalar::f16;
    if (suffix == "i" && is_vector) parsed.scalar = Scalar::i32;
    if (suffix == "u" && is_vector) parsed.scalar = Scalar::u32;
    return suffix.empty() || parsed.scalar ? std::optional(parsed) : std::nullopt;
  }
  if (name == "array") return TypeName{Kind::array};
  if (name == "atomic") return TypeName{Kind::atomic};
  if (is_subgroup_matrix_name(name)) return TypeName{Kind::subgroup_matrix};
  if (name == "ptr") return TypeName{Kind::pointer};
  for (int i = 0; i < static_cast<int>(Scalar::abstract_int); ++i) {
    const auto scalar = static_cast<Scalar>(i);
    if (name == ir::name_of(scalar)) return TypeName{Kind::scalar, scalar};
  }
  return std::nullopt;
}

const Type* resolve_type(Context& context, const Expression& expression) {
  if (expression.target != nullptr) {
    const Type* type = context.entity(*expression.target).type;
    if (type == nullptr) refuse_name(context, expression, "a type");
    require_arguments(context, expression, 0, 0, {});
    return type;
  }
  const std::optional<TypeName> parsed = parse_type_name(expression.name);
  if (!parsed && is_resource_type(expression.name)) {
    return resolve_resource_type(context, expression);
  }
  if (!parsed) refuse_name(context, expression, "a type");
  if (parsed->kind == Kind::array) return resolve_array(context, expression);
  if (parsed->kind == Kind::pointer) return resolve_pointer(context, expression);
  if (parsed->kind == Kind::subgroup_matrix) return resolve_subgroup_matrix(context, expression);
  const Scalar scalar = component_of(context, expression, *parsed);
  if (parsed->kind == Kind::atomic) return context.types.atomic(scalar);
  return parsed->kind == Kind::matrix ? context.types.matrix(scalar, parsed->columns, parsed->rows)
                                      : context.types.vector(scalar, parsed->rows);
}

const Type* resolve_structure(Context& context, const Declaration& declaration) {
  std::vector<ir::Member> members;
  std::unordered_set<std::string_view> names;
  for (const Declaration* member : declaration.members) {
    if (!names.insert(member->name).second) {
      context.fail(member->location, "'{}' already has a member '{}'", declaration.name,
                   member->name);
    }
    members.push_back(resolve_member(context, *member, member == declaration.members.back()));
  }
  const Type* type = context.types.structure(std::string(declaration.name), std::move(members));
  check_stage_members(context, declaration, type);
  return within_limits(context, type, declaration.location);
}

const Declaration& structure_named_by(const Expression& type) {
  const Declaration* structure = type.target;
  while (structure->kind == Declaration::Kind::alias) structure = structure->type->target;
  return *structure;
}

Memory resolve_memory(Context& context, const Expression& space, const Expression* access) {
  static constexpr std::string_view spaces[] = {"function", "private",   "workgroup",    "uniform",
                                                "storage",  "immediate", "push_constant"};
  const auto number = static_cast<Space>(enumerant(context, space, "address space", spaces));
  Memory memory{.space = std::min(number, Space::immediate)};
  if (memory.space >= Space::uniform) memory.access = Access::read;
  if (access == nullptr) return memory;
  memory.access = access_mode(context, *access);
  if (memory.space != Space::storage) {
    context.fail(access->location, "only the storage address space takes an access mode");
  }
  if (memory.access == Access::write) {
    context.fail(access->location, "the access mode of storage must be 'read' or 'read_write'");
  }
  return memory;
}

void require_storable(Context& context, const Type* type, Memory memory, Location where) {
  const TypeFacts facts = facts_of(context, type);
  const auto require = [&](bool holds, std::string_view reason) {
    if (holds) return;
    context.fail(where, "{} cannot be in the {} address space: {}", shown(type),
                 ir::name_of(memory.space), reason);
  };
  const bool is_storage = memory.space == Space::storage;
  const bool is_workgroup = memory.space == Space::workgroup;
  if (type->is(Kind::binding_array)) {
    require(is_storage || memory.space == Space::uniform, "buffers are storage or uniform");
    return require_storable(context, type->element, memory, where);
  }
  require(!ir::is_buffer(*type) || is_storage || is_workgroup || memory.space == Space::uniform,
          "a buffer needs storage, uniform or workgroup");
  require(!type->is_handle(), "declare it outside of any function, with no address space");
  require(!type->is_pointer(), "a pointer cannot be stored");
  require(!facts.has_subgroup_matrix || memory.space == Space::function,
          "only a function can hold a subgroup matrix");
  require(!facts.has_runtime_array || is_storage, "a runtime-sized array needs storage");
  require(!is_override_sized(type) || is_workgroup, "an override can size only a workgroup array");
  require(!facts.has_atomic || is_workgroup || (is_storage && memory.access == Access::read_write),
          "an atomic needs <workgroup> or <storage, read_write>");
  require(!facts.has_boolean || memory.space < Space::uniform,
          "bool is not host-shareable; use u32 or u8");
  if (!is_storage && memory.space != Space::uniform && !is_override_sized(type)) {
    context.reporter.require_within(limits::value_size, type->leaves, where);
  }
}

void require_constructible(Context& context, const Type* type, std::string_view role,
                           Location where) {
  const TypeFacts facts = facts_of(context, type);
  if (!facts.constructible) {
    context.fail(where, "{} cannot have the type {}{}", role, shown(type),
                 facts.has_atomic ? "; use atomicLoad and atomicStore on an atomic" : "");
  }
  context.reporter.require_within(limits::value_size, type->leaves, where);
}

void require_printable(Context& context, const Type* type, Location where) {
  require_constructible(context, type, "a value to show", where);
  if (!facts_of(context, type).has_subgroup_matrix) return;
  context.fail(where, "{} cannot be shown: store a subgroup matrix, and show its components",
               shown(type));
}

void require_viewable(Context& context, const Type* type, Location where) {
  const TypeFacts facts = facts_of(context, type);
  const bool has_values = facts.constructible || (facts.has_runtime_array && !ir::is_buffer(*type));
  if (has_values && !facts.has_boolean && !facts.has_atomic && !facts.has_subgroup_matrix) return;
  context.fail(where,
               "a buffer cannot be seen as {}: the type must be host-shareable, with no atomic",
               shown(type));
}

const Type* make_array(Context& context, const Type* element, std::uint64_t count, Location where) {
  require_nestable(context, element, false, where);
  return within_limits(context, context.types.array(element, count), where);
}

std::string shown(const Type* type) {
  if (is_override_sized(type) && ir::is_buffer(*type)) return "buffer<override>";
  if (is_override_sized(type)) return formatted("array<{}, override>", shown(type->element));
  if (type->is_handle()) return ir::name_of(*type->element);
  if (!type->is_pointer()) return ir::name_of(*type);
  const std::string access =
      type->space == Space::storage ? formatted(", {}", ir::name_of(type->access)) : "";
  return formatted("ptr<{}, {}{}>", ir::name_of(type->space), shown(type->element), access);
}

}  // namespace weft::wgsl
