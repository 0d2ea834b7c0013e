#include "compiler/wgsl/semantics/conversion.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "compiler/ir/overload.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

// The scalars of the largest matrix: constants past this are tables, which are counted and shared.
constexpr std::uint64_t small_constant = 16;

bool fits(Scalar from, ir::Bits bits, Scalar to) {
  if (ir::is_float(to)) {
    return std::isfinite(ir::decode_real(to, ir::encode_real(to, ir::decode_real(from, bits))));
  }
  if (from != Scalar::abstract_int || to == Scalar::boolean) return true;
  const auto value = static_cast<std::int64_t>(bits);
  return (value >= 0 || ir::is_signed(to)) &&
         ir::decode_integer(to, ir::encode_integer(to, value)) == value;
}

Node* convert_checked(Context& context, const Value& value, Scalar to) {
  const Node& node = *value.node;
  if (context.is_known(value)) {
    for (std::uint64_t i = 0; i < node.literals.size(); ++i) {
      if (fits(node.type->scalar, node.bits(i), to)) continue;
      context.fail(value.location, "{} does not fit in {}", shown_scalar(node, i), ir::name_of(to));
    }
  }
  return context.at(value.location).convert(value.node, to);
}

// The abstract result of `frexp` or `modf`, or an array of those, has scalars of several types.
bool has_members(const Type* type) {
  return type->is(Type::Kind::array) ? has_members(type->element) : !type->members.empty();
}

Node* cast_parts(Context& context, const Value& value, Scalar to) {
  const Type* type = context.types.with_scalar(value.type(), to);
  count_constant(context, type, value.location);
  std::vector<Node*> parts(type->count);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Value part{context.at(value.location).extract(value.node, i), value.stage,
                     value.location};
    parts[i] = cast(context, part, type->part(i)->scalar).node;
  }
  return context.at(value.location).construct(type, std::move(parts));
}

}  // namespace

Value loaded(Context& context, const Value& value) {
  if (!value.is_reference()) return value;
  require_constructible(context, value.type(), "a value", value.location);
  return {context.at(value.location).load(value.node), Stage::runtime, value.location};
}

Value cast(Context& context, const Value& value, Scalar to) {
  if (value.type()->scalar == to) return value;
  if (has_members(value.type()))
    return {cast_parts(context, value, to), value.stage, value.location};
  if (value.node->literals.size() <= small_constant) {
    return {convert_checked(context, value, to), value.stage, value.location};
  }
  Node*& shared = context.converted_tables[{value.node, to}];
  Node* result = shared;
  if (result == nullptr) {
    count_constant(context, value.type(), value.location);
    result = convert_checked(context, value, to);
    if (!context.skipped) shared = result;
  }
  return {result, value.stage, value.location};
}

bool converts(Context& context, const Type* from, const Type* to) {
  return from == to ||
         (ir::is_abstract(from->scalar) && ir::converts_to(from->scalar, to->scalar) &&
          context.types.with_scalar(from, to->scalar) == to);
}

Value converted(Context& context, const Value& value, const Type* to, std::string_view role,
                std::string_view name) {
  const Type* from = value.type();
  if (converts(context, from, to)) return cast(context, value, to->scalar);
  const bool can_cast = (from->is_scalar() || from->is_vector()) && from->kind == to->kind &&
                        from->count == to->count && !ir::is_abstract(to->scalar);
  const bool needs_address = to->is_pointer() && to->element == from;
  context.fail(value.location, "{}{} must be {}, not {}{}", role,
               name.empty() ? "" : formatted(" '{}'", name), shown(to), shown(from),
               can_cast        ? formatted("; convert it with {}(...)", shown(to))
               : needs_address ? "; take its address with '&'"
                               : "");
}

Value concretized(Context& context, const Value& value) {
  const Scalar scalar = value.type()->scalar;
  if (!ir::is_abstract(scalar)) return value;
  return cast(context, value, scalar == Scalar::abstract_int ? Scalar::i32 : Scalar::f32);
}

Stage latest_stage(std::span<const Value> values) {
  Stage stage = Stage::constant;
  for (const Value& value : values) stage = std::max(stage, value.stage);
  return stage;
}

std::string shown(std::span<const Value> values) {
  constexpr std::size_t most_shown = 16;
  std::string text;
  for (std::size_t i = 0; i < values.size() && i <= most_shown; ++i) {
    text += (i == 0 ? "" : ", ") + (i < most_shown ? shown(values[i].type()) : "...");
  }
  return text;
}

bool is_negative(const Node& constant, std::uint64_t leaf) {
  const Scalar scalar = constant.type->scalar;
  return ir::is_signed(scalar) && ir::decode_integer(scalar, constant.bits(leaf)) < 0;
}

std::string shown_scalar(const Node& constant, std::uint64_t leaf) {
  const Scalar scalar = constant.type->scalar;
  const ir::Bits bits = constant.bits(leaf);
  if (scalar == Scalar::f64 || scalar == Scalar::abstract_float) {
    return formatted("{}", ir::decode_real(scalar, bits));
  }
  if (ir::is_float(scalar))
    return formatted("{}", static_cast<float>(ir::decode_real(scalar, bits)));
  return ir::is_signed(scalar) ? formatted("{}", ir::decode_integer(scalar, bits))
                               : formatted("{}", bits);
}

void require_stage(Context& context, const Value& value, Stage latest, std::string_view role) {
  if (value.stage <= latest) return;
  context.fail(value.location, "{} must be a constant{} expression, but this {}", role,
               latest == Stage::override_ ? " or override" : "",
               value.stage == Stage::runtime ? "is known only at run time" : "uses an override");
}

void require_integer(Context& context, const Value& value, std::string_view role) {
  if (value.type()->is_scalar() && ir::is_integer(value.type()->scalar)) return;
  context.fail(value.location, "{} must be an integer, not {}", role, shown(value.type()));
}

void count_constant(Context& context, const Type* type, Location where) {
  if (type->leaves <= small_constant) return;
  context.constant_scalars += type->leaves;
  context.reporter.require_within(limits::constant_size, context.constant_scalars, where);
}

}  // namespace weft::wgsl
