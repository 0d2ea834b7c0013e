#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/wgsl/semantics/context.hpp"

namespace weft::wgsl {

/// A predeclared type's name without its template list: `f32`, `vec3`, `mat2x2f`, `array`.
struct TypeName {
  Type::Kind kind = Type::Kind::none;
  std::optional<Scalar> scalar;  ///< Where the name gives it.
  std::uint32_t columns = 1;
  std::uint32_t rows = 1;  ///< Also a vector's width.
};

std::optional<TypeName> parse_type_name(std::string_view name);

/// The type that a `name` expression, or the callee of a `call`, stands for.
const Type* resolve_type(Context& context, const Expression& expression);
const Type* resolve_structure(Context& context, const Declaration& declaration);

/// The declaration of the structure that `type` names, directly or through aliases.
const Declaration& structure_named_by(const Expression& type);

/// Refuses `name` unless it has from `least` to `most` template arguments, as `form` shows them.
void require_arguments(Context& context, const Expression& name, std::size_t least,
                       std::size_t most, std::string_view form);
/// The type that a template argument names.
const Type* argument_type(Context& context, const Expression& argument);
/// The position among `names` of the enumerant in `expression`, which is to be a `what`.
std::size_t enumerant(Context& context, const Expression& expression, std::string_view what,
                      std::span<const std::string_view> names);
/// The access mode that a template argument names.
ir::Access access_mode(Context& context, const Expression& expression);

/// An address space with its access mode.
struct Memory {
  ir::Space space = ir::Space::function;
  ir::Access access = ir::Access::read_write;
};

/// From the template arguments of `var` or `ptr`; `access` may be null.
Memory resolve_memory(Context& context, const Expression& space, const Expression* access);

/// Refuses a type that cannot live in `memory`.
void require_storable(Context& context, const Type* type, Memory memory, Location where);
/// Refuses a type that has no values, or whose values are too large; `role` is what needs one.
void require_constructible(Context& context, const Type* type, std::string_view role,
                           Location where);
/// Refuses a type whose values `print` and `assert` cannot show.
void require_printable(Context& context, const Type* type, Location where);
/// Refuses a type that the bytes of a `buffer` cannot be seen as.
void require_viewable(Context& context, const Type* type, Location where);
/// The size of an array or a buffer. For an override with no value yet, a number that stands for
/// it.
std::uint64_t array_count(Context& context, const Expression& expression);
/// Whether an array or a buffer has a size of that kind.
bool is_override_sized(const Type* type);
/// An array type within the limits.
const Type* make_array(Context& context, const Type* element, std::uint64_t count, Location where);

/// The type as a message shows it.
std::string shown(const Type* type);

}  // namespace weft::wgsl
