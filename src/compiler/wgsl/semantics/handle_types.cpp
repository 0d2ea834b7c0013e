#include "compiler/wgsl/semantics/handle_types.hpp"

#include <functional>
#include <map>
#include <string>

#include "compiler/ir/buffer_view.hpp"
#include "compiler/ir/texture_types.hpp"
#include "compiler/wgsl/semantics/buffer_view.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using Families = std::map<std::string, TextureInfo, std::less<>>;

// Each texture type's name, with all that the name says.
const Families& texture_families() {
  // Never destroyed, so that a kernel can still be compiled while the program exits.
  static const Families* const families = [] {
    using enum TextureDimension;
    auto* all = new Families;
    const auto add = [&](TextureInfo info) { all->emplace(ir::family_name_of(info), info); };
    for (const TextureDimension shape : {d1, d2, d2_array, cube, cube_array, d3}) {
      add({TextureKind::sampled, shape});
      if (ir::size_width(shape) == 2) add({TextureKind::depth, shape});
      if (!ir::is_cube(shape)) add({TextureKind::storage, shape});
    }
    add({.kind = TextureKind::sampled, .multisampled = true});
    add({.kind = TextureKind::depth, .multisampled = true});
    add({.kind = TextureKind::external});
    return all;
  }();
  return *families;
}

const Type* handle_to(Context& context, const Type* target) {
  return context.types.pointer(ir::Space::handle, target, ir::Access::read);
}

DType sampled_type(Context& context, const Expression& name) {
  require_arguments(context, name, 1, 1, "<T>");
  const Expression& argument = *name.template_arguments[0];
  const Type* type = argument_type(context, argument);
  if (!type->is_scalar() || ir::bit_width(type->scalar) != 32) {
    context.fail(argument.location, "'{}' needs f32, i32 or u32, not {}", name.name, shown(type));
  }
  return static_cast<DType>(type->scalar);
}

const Type* resolve_texture(Context& context, const Expression& name, TextureInfo info) {
  if (info.kind == TextureKind::sampled) {
    info.scalar = sampled_type(context, name);
  } else if (info.kind == TextureKind::storage) {
    require_arguments(context, name, 2, 2, "<format, access>");
    const std::vector<Expression*>& arguments = name.template_arguments;
    info.format = static_cast<TexelFormat>(
        1 + enumerant(context, *arguments[0], "texel format", ir::texel_format_names().subspan(1)));
    info.access = static_cast<TextureAccess>(access_mode(context, *arguments[1]));
    info.scalar = ir::scalar_of(info.format);
  } else {
    require_arguments(context, name, 0, 0, {});
  }
  return handle_to(context, context.types.texture(info));
}

std::uint64_t binding_count(Context& context, const Expression& expression) {
  const Value count = lower_value(context, expression);
  require_integer(context, count, "a binding array's size");
  require_stage(context, count, Stage::constant, "a binding array's size");
  if (is_negative(*count.node) || count.node->bits() == 0) {
    context.fail(count.location, "a binding array's size must be greater than 0, not {}",
                 shown_scalar(*count.node));
  }
  context.reporter.require_within(limits::binding_array_size, count.node->bits(), count.location);
  return count.node->bits();
}

const Type* resolve_binding_array(Context& context, const Expression& name) {
  require_arguments(context, name, 1, 2, "<T> or binding_array<T, N>");
  const std::vector<Expression*>& arguments = name.template_arguments;
  const Type* given = argument_type(context, *arguments[0]);
  const Type* element = given->is_handle() ? given->element : given;
  if (element->is_pointer() || element->is(Type::Kind::binding_array) || ir::is_buffer(*element)) {
    context.fail(arguments[0]->location, "a binding array cannot hold {}", shown(given));
  }
  const std::uint64_t count = arguments.size() == 2 ? binding_count(context, *arguments[1]) : 0;
  const Type* type = context.types.binding_array(element, count);
  return given->is_handle() ? handle_to(context, type) : type;
}

}  // namespace

bool is_resource_type(std::string_view name) {
  return name == "sampler" || name == "sampler_comparison" || name == "binding_array" ||
         name == "buffer" || (name.starts_with("texture_") && texture_families().contains(name));
}

std::vector<std::string_view> resource_type_names() {
  std::vector<std::string_view> names{"sampler", "sampler_comparison", "binding_array", "buffer"};
  for (const auto& [name, info] : texture_families()) names.emplace_back(name);
  return names;
}

const Type* resolve_resource_type(Context& context, const Expression& name) {
  if (name.name == "buffer") return resolve_buffer(context, name);
  if (name.name == "binding_array") return resolve_binding_array(context, name);
  if (const auto found = texture_families().find(name.name); found != texture_families().end()) {
    return resolve_texture(context, name, found->second);
  }
  require_arguments(context, name, 0, 0, {});
  return handle_to(context, context.types.sampler(name.name == "sampler_comparison"));
}

}  // namespace weft::wgsl
