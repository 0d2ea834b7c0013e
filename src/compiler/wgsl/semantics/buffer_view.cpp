#include "compiler/wgsl/semantics/buffer_view.hpp"

#include <optional>
#include <string>

#include "compiler/ir/buffer_view.hpp"
#include "compiler/ir/term.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using ir::Term;

constexpr std::uint64_t most_bytes = 0xffffffff;

bool points_at_buffer(const Type* type) {
  return type->is_pointer() && ir::is_buffer(*type->element);
}

// The size of a buffer, unless the host or an override that has no value yet decides it.
std::optional<std::uint64_t> known_size(const Type* buffer) {
  if (buffer->size == 0 || is_override_sized(buffer)) return std::nullopt;
  return buffer->size;
}

Term length_of(Context& context, const Value& pointer, Location where) {
  ir::Builder& builder = context.at(where);
  return {builder,
          builder.append(Op::array_length, context.types.scalar(Scalar::u32), {pointer.node})};
}

Value view_of(Context& context, const Value& pointer, const Type* type, Node* offset, Node* size) {
  ir::Builder& builder = context.builder;
  Node* range = builder.construct(context.types.vector(Scalar::u32, 2), {offset, size});
  const Type* result = context.types.pointer(pointer.type()->space, type, pointer.type()->access);
  return {builder.append(Op::element, result, {pointer.node, range}), Stage::runtime,
          builder.location};
}

void require_buffer(Context& context, const Expression& call, const Value& argument) {
  if (points_at_buffer(argument.type())) return;
  context.fail(argument.location, "'{}' needs a pointer to a buffer, not {}", call.name,
               shown(argument.type()));
}

// An offset or a size, as a u32.
Value byte_count(Context& context, const Value& given, std::string_view role) {
  const bool is_signed = given.type() == context.types.scalar(Scalar::i32);
  if (!is_signed) return converted(context, given, context.types.scalar(Scalar::u32), role);
  if (context.is_known(given) && is_negative(*given.node)) {
    context.fail(given.location, "{} cannot be negative, but is {}", role,
                 shown_scalar(*given.node));
  }
  return cast(context, given, Scalar::u32);
}

std::uint64_t known_or(const Context& context, const Value& count, std::uint64_t otherwise) {
  return context.is_known(count) ? count.node->bits() : otherwise;
}

void check_array_size(Context& context, const Type* type, const Value& size) {
  const std::uint64_t least = ir::least_view_size(*type);
  const std::uint64_t bytes = known_or(context, size, least);
  if (bytes >= least && (bytes - type->size) % (least - type->size) == 0) return;
  context.fail(size.location, "{} bytes do not make {} with a whole number of elements, 1 or more",
               bytes, shown(type));
}

}  // namespace

const Type* resolve_buffer(Context& context, const Expression& name) {
  require_arguments(context, name, 0, 1, " or buffer<N>");
  const bool has_size = !name.template_arguments.empty();
  const std::uint64_t size = has_size ? array_count(context, *name.template_arguments[0]) : 0;
  const Type* bytes = context.types.array(context.types.scalar(Scalar::u8), size);
  const std::uint64_t unit = context.enabled.contains("f16") ? 2 : 4;
  if (!is_override_sized(bytes) && (size % unit != 0 || size > most_bytes)) {
    context.fail(name.template_arguments[0]->location,
                 "a buffer's size must be a multiple of {} below 2^32, not {}", unit, size);
  }
  return context.types.result_structure(has_size ? formatted("buffer<{}>", size) : "buffer",
                                        {{"", bytes}});
}

Value apply_buffer_view(Context& context, const Expression& call,
                        std::span<const Value> arguments) {
  const Value& pointer = arguments[0];
  require_buffer(context, call, pointer);
  const Expression& target = *call.template_arguments[0];
  const Type* type = argument_type(context, target);
  require_viewable(context, type, target.location);
  std::uint64_t needed = ir::least_view_size(*type);
  std::optional<Value> size;
  if (arguments.size() == 3) {
    if (!ir::ends_in_runtime_array(*type)) {
      context.fail(target.location, "'{}' needs a type that ends in a runtime-sized array, not {}",
                   call.name, shown(type));
    }
    size = byte_count(context, arguments[2], "the size of a view");
    check_array_size(context, type, *size);
    needed = known_or(context, *size, needed);
  }
  const Value offset = byte_count(context, arguments[1], "the offset of a view");
  const std::uint64_t first = known_or(context, offset, 0);
  if (first % type->align != 0) {
    context.fail(offset.location, "the offset {} is not a multiple of the alignment {} of {}",
                 first, type->align, shown(type));
  }
  const std::optional<std::uint64_t> room = known_size(pointer.type()->element);
  if (needed > most_bytes || (room && first + needed > *room)) {
    context.fail(call.location, "a view of {} bytes at the offset {} does not fit in {}", needed,
                 first, shown(pointer.type()->element));
  }
  const Term length = length_of(context, pointer, call.location);
  const Term start =
      length.with(offset.node) & ~length.integer(static_cast<std::int64_t>(type->align) - 1);
  return view_of(context, pointer, type, start, size ? size->node : length - start.min(length));
}

Value apply_buffer_length(Context& context, const Expression& call,
                          std::span<const Value> arguments) {
  require_buffer(context, call, arguments[0]);
  return {length_of(context, arguments[0], call.location), Stage::runtime, call.location};
}

Value narrowed_buffer(Context& context, const Value& argument, const Type* parameter) {
  const Type* given = argument.type();
  if (!points_at_buffer(given) || !points_at_buffer(parameter) || given == parameter ||
      given->space != parameter->space || given->access != parameter->access) {
    return argument;
  }
  const Type* wanted = parameter->element;
  if (wanted->size == 0) {
    Node* length = length_of(context, argument, argument.location);
    return view_of(context, argument, wanted, context.builder.u32(0), length);
  }
  if (!known_size(wanted) || known_size(given->element).value_or(0) < wanted->size) return argument;
  ir::Builder& builder = context.at(argument.location);
  return view_of(context, argument, wanted, builder.u32(0),
                 builder.u32(static_cast<std::uint32_t>(wanted->size)));
}

}  // namespace weft::wgsl
