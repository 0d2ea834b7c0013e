#include "compiler/wgsl/semantics/expression.hpp"

#include <algorithm>

#include "base/suggest.hpp"
#include "compiler/wgsl/semantics/attributes.hpp"
#include "compiler/wgsl/semantics/call.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/names.hpp"
#include "compiler/wgsl/semantics/operators.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using Kind = Expression::Kind;
using Form = Value::Form;

Value lower_literal(Context& context, const Expression& expression) {
  const Literal& literal = expression.literal;
  if (literal.scalar == Scalar::f16) require_f16(context, expression.location);
  const Type* type = context.types.scalar(literal.scalar);
  return {context.at(expression.location).constant(type, {literal.bits}), Stage::constant,
          expression.location};
}

Value lower_name(Context& context, const Expression& expression) {
  const Declaration* target = expression.target;
  if (target == nullptr || context.entity(*target).value.node == nullptr) {
    refuse_name(context, expression, "a value");
  }
  if (!expression.template_arguments.empty()) {
    context.fail(expression.location,
                 "'{}' takes no template arguments; put a comparison in parentheses",
                 expression.name);
  }
  for (const Bypassed& range : context.bypassed) {
    if (target->number < range.first || target->number >= range.end) continue;
    context.fail(expression.location,
                 "'continuing' uses '{}', but a 'continue' skips its declaration on line {}",
                 expression.name, target->location.line);
  }
  Value value = context.entity(*target).value;
  value.location = expression.location;
  return value;
}

// Only the IR takes a texture or a sampler for a pointer.
bool is_true_pointer(const Value& value) {
  return value.type()->is_pointer() && !value.type()->is_handle();
}

Value lower_unary(Context& context, const Expression& expression) {
  const Location where = expression.location;
  const Value operand = lower(context, *expression.operands[0]);
  if (expression.symbol == Symbol::and_) {
    if (operand.form == Form::component) {
      context.fail(where, "cannot take the address of a vector's component");
    }
    if (!operand.is_reference()) {
      context.fail(where, "'&' needs a variable or a part of one, not a value of type {}",
                   shown(operand.type()));
    }
    return {operand.node, Stage::runtime, where};
  }
  if (expression.symbol == Symbol::star) {
    if (!is_true_pointer(operand)) {
      context.fail(where, "'*' needs a pointer, not {}", shown(operand.type()));
    }
    return {operand.node, Stage::runtime, where, Form::reference};
  }
  return apply_unary(context, expression.symbol, loaded(context, operand), where);
}

// `p.x` and `p[i]` mean `(*p).x` and `(*p)[i]`.
Value through_pointer(Value base) {
  if (is_true_pointer(base)) base.form = Form::reference;
  return base;
}

Value part_of(Context& context, const Value& base, std::uint64_t number, Location where) {
  if (base.is_reference()) {
    return {context.at(where).part(base.node, number), Stage::runtime, base.location,
            base.type()->is_vector() ? Form::component : Form::reference};
  }
  if (base.node->is_constant()) count_constant(context, base.type()->part(number), where);
  return {context.at(where).extract(base.node, number), base.stage, base.location};
}

Value lower_index(Context& context, Value base, const Expression& access) {
  const bool is_handle = base.type()->is_handle();
  const Type* type = is_handle ? base.type()->element : base.type();
  if (!type->is_vector() && !type->is_matrix() && !type->is(Type::Kind::array) &&
      !type->is(Type::Kind::binding_array)) {
    context.fail(access.location, "a value of type {} cannot be indexed", shown(type));
  }
  const Value index =
      checked_index(context, lower_value(context, *access.operands[1]), type->count);
  if (base.is_reference() || is_handle) {
    return {context.at(access.location).element(base.node, index.node), Stage::runtime,
            base.location, type->is_vector() ? Form::component : base.form};
  }
  if (index.stage != Stage::constant) base = concretized(context, base);
  if (base.node->is_constant() && index.node->is_constant()) {
    count_constant(context, type->element, access.location);
  }
  return {context.at(access.location).index(base.node, index.node),
          std::max(base.stage, index.stage), base.location};
}

Value lower_swizzle(Context& context, const Value& base, const Expression& access) {
  const std::string_view name = access.name;
  const std::string_view xyzw = "xyzw";
  const std::string_view letters =
      (xyzw.find(name[0]) == std::string_view::npos ? "rgba" : xyzw).substr(0, base.type()->count);
  if (name.size() > 4 || name.find_first_not_of(letters) != std::string_view::npos) {
    context.fail(access.location, "{} has no component '{}'; use one to four of the letters {}",
                 shown(base.type()), name, letters);
  }
  if (name.size() == 1) return part_of(context, base, letters.find(name[0]), access.location);
  const Value whole = loaded(context, base);
  ir::Builder& builder = context.at(access.location);
  std::vector<Node*> parts;
  parts.reserve(name.size());
  for (const char letter : name) parts.push_back(builder.extract(whole.node, letters.find(letter)));
  const Type* type = context.types.vector(whole.type()->scalar, name.size());
  return {builder.construct(type, std::move(parts)), whole.stage, base.location};
}

Value lower_member(Context& context, const Value& base, const Expression& access) {
  const Type* type = base.type();
  if (type->is_vector()) return lower_swizzle(context, base, access);
  for (std::size_t i = 0; i < type->members.size(); ++i) {
    if (type->members[i].name == access.name) return part_of(context, base, i, access.location);
  }
  std::vector<std::string_view> names;
  names.reserve(type->members.size());
  for (const ir::Member& member : type->members) names.push_back(member.name);
  context.fail(access.location, "{} has no member '{}'{}", shown(type), access.name,
               type->is_runtime_array() && access.name == "length"
                   ? "; use arrayLength(&...)"
                   : did_you_mean(access.name, names));
}

Value lower_link(Context& context, const Value& left, const Expression& link) {
  if (link.kind == Kind::index) return lower_index(context, through_pointer(left), link);
  if (link.kind == Kind::member) return lower_member(context, through_pointer(left), link);
  const Value first = loaded(context, left);
  if (link.symbol == Symbol::and_and || link.symbol == Symbol::or_or) {
    return lower_short_circuit(context, first, link);
  }
  const Value second = lower_value(context, *link.operands[1]);
  return apply_binary(context, link.symbol, first, second, link.location);
}

Value lower_chain(Context& context, const Expression& last) {
  std::vector<const Expression*> links;
  const Expression* first = &last;
  for (; first->is_link(); first = first->operands[0]) links.push_back(first);
  Value value = lower(context, *first);
  for (; !links.empty(); links.pop_back()) value = lower_link(context, value, *links.back());
  return value;
}

}  // namespace

Value lower(Context& context, const Expression& expression) {
  // The parser counts brackets, but each operator of `a || b < c + d * (...)` is a level here.
  const Nesting nesting(context.reporter, limits::expression_nesting, context.expression_depth,
                        expression.location);
  switch (expression.kind) {
    case Kind::literal: return lower_literal(context, expression);
    case Kind::string:
      context.fail(expression.location, "a string can only be the format of 'print' or 'assert'");
    case Kind::name: return lower_name(context, expression);
    case Kind::call: return lower_call(context, expression);
    case Kind::unary: return lower_unary(context, expression);
    default: return lower_chain(context, expression);
  }
}

Value lower_value(Context& context, const Expression& expression) {
  return loaded(context, lower(context, expression));
}

Value checked_index(Context& context, const Value& index, std::uint64_t count) {
  require_integer(context, index, "an index");
  if (context.is_known(index)) {
    if (is_negative(*index.node)) {
      context.fail(index.location, "the index {} is negative", shown_scalar(*index.node));
    }
    if (count != 0 && index.node->bits() >= count) {
      context.fail(index.location, "the index {} is out of bounds; the last is {}",
                   index.node->bits(), count - 1);
    }
  }
  if (!ir::is_abstract(index.type()->scalar)) return index;
  return cast(context, index, index.node->bits() >> 32 == 0 ? Scalar::u32 : Scalar::u64);
}

}  // namespace weft::wgsl
