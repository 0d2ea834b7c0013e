#include "compiler/wgsl/semantics/overrides.hpp"

#include <string>
#include <unordered_map>

#include "base/suggest.hpp"
#include "compiler/ir/host_number.hpp"
#include "compiler/wgsl/semantics/attributes.hpp"

namespace weft::wgsl {
namespace {

constexpr std::uint32_t largest_id = 65535;

std::string shown_number(Number number) {
  switch (number.kind()) {
    case Number::Kind::real: return formatted("{}", number.as_real());
    case Number::Kind::signed_integer: return formatted("{}", number.as_signed());
    default: return formatted("{}", number.as_unsigned());
  }
}

ir::Bits fitted(const Source& source, const Declaration& declaration, Number value, Scalar scalar) {
  if (const std::optional<ir::Bits> bits = ir::bits_of(value, scalar)) return *bits;
  fail_at(source, declaration.location,
          formatted("the override '{}' is {}, and the value {} does not fit in it",
                    declaration.name, ir::name_of(scalar), shown_number(value)),
          ErrorCode::invalid_argument);
}

OverrideSlot& slot_named(const Source& source, std::span<OverrideSlot> slots,
                         std::string_view name) {
  std::vector<std::string_view> names;
  for (OverrideSlot& slot : slots) {
    if (slot.declaration->name == name || (slot.id && std::to_string(*slot.id) == name))
      return slot;
    names.push_back(slot.declaration->name);
  }
  fail(ErrorCode::invalid_argument, "{} has no override '{}'{}", source.file, name,
       did_you_mean(name, names));
}

}  // namespace

Value given_constant(Context& context, const Declaration& parameter, const Type* type) {
  const ir::Bits bits = fitted(context.reporter.source, parameter, *parameter.given, type->scalar);
  return {context.at(parameter.location).constant(type, {bits}), Stage::constant,
          parameter.location};
}

std::vector<OverrideSlot> override_slots(Context& context) {
  std::vector<OverrideSlot> slots;
  std::unordered_map<std::uint32_t, std::string_view> owners;
  for (const Declaration* global : context.program.globals) {
    const bool is_constant = global->is_parameter && global->kind == Declaration::Kind::const_;
    if (global->kind != Declaration::Kind::override_ && !is_constant) continue;
    context.global = global;
    const auto id = attribute_number(context, global->attributes, "id");
    if (id > largest_id) {
      context.fail(global->location, "@id({}) must be at most {}", *id, largest_id);
    }
    if (id && !owners.emplace(*id, global->name).second) {
      context.fail(global->location, "@id({}) already belongs to '{}'", *id, owners[*id]);
    }
    slots.push_back({global, context.entity(*global).value.type()->scalar, id});
  }
  return slots;
}

void assign_overrides(const Source& source, std::span<OverrideSlot> slots,
                      std::span<const Override> values) {
  for (const Override& value : values) {
    OverrideSlot& slot = slot_named(source, slots, value.name);
    const Declaration& declaration = *slot.declaration;
    if (declaration.is_parameter) continue;  // It had its value before the program was checked.
    if (slot.given) {
      fail_at(source, declaration.location,
              formatted("the override '{}' is given two values", declaration.name),
              ErrorCode::invalid_argument);
    }
    slot.given = fitted(source, declaration, value.value, slot.scalar);
  }
}

}  // namespace weft::wgsl
