#include "compiler/wgsl/semantics/constructor.hpp"

#include <algorithm>
#include <functional>

#include "compiler/ir/overload.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/tiles.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using Kind = Type::Kind;
using Arguments = std::span<const Value>;

bool is_numbers(const Type* type) {
  return type->is_scalar() || type->is_vector() || type->is_matrix();
}

const Type* inferred_type(Context& context, const Expression& call, const TypeName& name,
                          Arguments arguments) {
  Scalar scalar = name.kind == Kind::matrix ? Scalar::abstract_float : Scalar::abstract_int;
  if (name.kind != Kind::matrix && !arguments.empty()) scalar = arguments[0].type()->scalar;
  for (const Value& argument : arguments) {
    if (ir::converts_to(scalar, argument.type()->scalar)) scalar = argument.type()->scalar;
  }
  if (name.kind == Kind::vector) return context.types.vector(scalar, name.rows);
  if (arguments.empty()) {
    context.fail(call.location, "'{}' needs template arguments, or values to infer them from",
                 call.name);
  }
  if (name.kind == Kind::matrix) return context.types.matrix(scalar, name.columns, name.rows);
  const Type* element = arguments[0].type();
  if (ir::is_abstract(element->scalar)) element = context.types.with_scalar(element, scalar);
  return make_array(context, element, arguments.size(), call.location);
}

const Type* constructed_type(Context& context, const Expression& call, Arguments arguments) {
  if (call.target == nullptr && call.template_arguments.empty()) {
    const TypeName name = *parse_type_name(call.name);
    if (!name.scalar && name.kind != Kind::atomic && name.kind != Kind::pointer &&
        name.kind != Kind::subgroup_matrix) {
      return inferred_type(context, call, name, arguments);
    }
  }
  return resolve_type(context, call);
}

Node* make_vector(Context& context, const Type* type, Arguments arguments, Location where) {
  std::vector<Node*> parts;
  for (const Value& argument : arguments) {
    const Type* given = argument.type();
    if (!given->is_scalar() && !given->is_vector()) {
      context.fail(argument.location, "{} is made of scalars and vectors, not {}", shown(type),
                   shown(given));
    }
    const Type* wanted = context.types.vector(type->scalar, given->width());
    Node* node = converted(context, argument, wanted, "a vector's component").node;
    for (std::uint32_t i = 0; i < given->width(); ++i) {
      parts.push_back(given->is_scalar() ? node : context.at(where).extract(node, i));
    }
  }
  if (parts.size() == 1) return context.at(where).splat(parts[0], type->width());
  if (parts.size() != type->count) {
    context.fail(where, "{} needs {} components, but ({}) has {}", shown(type), type->count,
                 shown(arguments), parts.size());
  }
  return context.at(where).construct(type, std::move(parts));
}

Node* make_from_parts(Context& context, const Type* type, Arguments arguments, Location where) {
  if (arguments.size() != type->count) {
    context.fail(where, "{} needs {} {}, not {}", shown(type), type->count,
                 type->is_matrix() ? formatted("columns or {} scalars", type->leaves) : "values",
                 arguments.size());
  }
  std::vector<Node*> parts(arguments.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Value part =
        type->is(Kind::structure)
            ? converted(context, arguments[i], type->part(i), "the member", type->members[i].name)
            : converted(context, arguments[i], type->element,
                        type->is_matrix() ? "a matrix's column" : "an array's element");
    parts[i] = part.node;
  }
  if (std::all_of(parts.begin(), parts.end(), std::mem_fn(&Node::is_constant))) {
    count_constant(context, type, where);
  }
  return context.at(where).construct(type, std::move(parts));
}

Node* make_from_scalars(Context& context, const Type* matrix, Arguments arguments, Location where) {
  const std::uint64_t rows = matrix->element->count;
  std::vector<Node*> columns(matrix->count);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = make_vector(context, matrix->element, arguments.subspan(i * rows, rows), where);
  }
  return context.at(where).construct(matrix, std::move(columns));
}

Node* make(Context& context, const Type* type, Arguments arguments, Location where) {
  if (arguments.empty()) return context.at(where).zero(type);
  const Type* first = arguments[0].type();
  if (arguments.size() == 1 && is_numbers(type) && is_numbers(first) &&
      context.types.with_scalar(first, type->scalar) == type) {
    return cast(context, arguments[0], type->scalar).node;
  }
  if (type->is_scalar()) {
    context.fail(where, "{} converts one scalar, not ({})", shown(type), shown(arguments));
  }
  if (type->is_vector()) return make_vector(context, type, arguments, where);
  return type->is_matrix() && arguments.size() == type->leaves
             ? make_from_scalars(context, type, arguments, where)
             : make_from_parts(context, type, arguments, where);
}

}  // namespace

Value apply_constructor(Context& context, const Expression& call, Arguments arguments) {
  const Type* type = constructed_type(context, call, arguments);
  require_constructible(context, type, "a value", call.location);
  if (type->is(Kind::subgroup_matrix) && !arguments.empty()) {
    return fill_subgroup_matrix(context, call, type, arguments);
  }
  return {make(context, type, arguments, call.location), latest_stage(arguments), call.location};
}

}  // namespace weft::wgsl
