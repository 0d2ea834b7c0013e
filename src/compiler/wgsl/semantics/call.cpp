#include "compiler/wgsl/semantics/call.hpp"

#include <algorithm>
#include <bit>

#include "compiler/ir/overload.hpp"
#include "compiler/wgsl/semantics/buffer_view.hpp"
#include "compiler/wgsl/semantics/constant_rules.hpp"
#include "compiler/wgsl/semantics/constructor.hpp"
#include "compiler/wgsl/semantics/conversion.hpp"
#include "compiler/wgsl/semantics/expression.hpp"
#include "compiler/wgsl/semantics/function.hpp"
#include "compiler/wgsl/semantics/messages.hpp"
#include "compiler/wgsl/semantics/names.hpp"
#include "compiler/wgsl/semantics/operators.hpp"
#include "compiler/wgsl/semantics/ordering.hpp"
#include "compiler/wgsl/semantics/texture_call.hpp"
#include "compiler/wgsl/semantics/tiles.hpp"
#include "compiler/wgsl/semantics/types.hpp"

namespace weft::wgsl {
namespace {

using Arguments = std::span<const Value>;

Value apply_bitcast(Context& context, const Expression& call, Arguments arguments) {
  const Type* to = argument_type(context, *call.template_arguments[0]);
  const auto bits_in = [](const Type* type) -> std::uint32_t {
    const bool has_bits =
        (type->is_scalar() || type->is_vector()) && type->scalar != Scalar::boolean;
    return has_bits ? type->width() * ir::bit_width(type->scalar) : 0;
  };
  Value value = arguments[0];
  if (ir::is_abstract(value.type()->scalar)) {
    // The bits of a plain integer may be written with or without a sign.
    const std::uint32_t share = bits_in(to) / value.type()->width();
    const std::uint32_t bits = share == 8 || share == 16 || share == 64 ? share : 32;
    bool has_sign = false;
    for (std::uint32_t i = 0; i < value.type()->width(); ++i)
      has_sign |= is_negative(*value.node, i);
    const bool is_integer = value.type()->scalar == Scalar::abstract_int;
    const Scalar real = bits == 64 ? Scalar::f64 : Scalar::f32;
    value = cast(context, value, is_integer ? ir::integer_of(bits, has_sign) : real);
  }
  if (bits_in(to) == 0 || bits_in(to) != bits_in(value.type())) {
    context.fail(call.location, "cannot bitcast {} to {}: both must be numbers of the same size",
                 shown(value.type()), shown(to));
  }
  const Value result{context.at(call.location).bitcast(value.node, to), value.stage, call.location};
  check_fault(context, result, call.name);
  return result;
}

[[noreturn]] void refuse_pointer(Context& context, const Expression& call, const Value& argument,
                                 std::string_view wanted) {
  context.fail(argument.location, "'{}' needs a pointer to {}, not {}", call.name, wanted,
               shown(argument.type()));
}

Value apply_array_length(Context& context, const Expression& call, Arguments arguments) {
  const Type* pointer = arguments[0].type();
  if (!pointer->is_pointer() || !pointer->element->is_runtime_array()) {
    refuse_pointer(context, call, arguments[0], "a runtime-sized array");
  }
  const Type* type = context.types.scalar(call.name == "arrayLength" ? Scalar::u32 : Scalar::u64);
  return {context.at(call.location).append(Op::array_length, type, {arguments[0].node}),
          Stage::runtime, call.location};
}

// The type of a run of `length` elements of the array that `pointer` points at.
const Type* run_type(Context& context, const Expression& call, const Value& pointer,
                     std::uint64_t length, Location where) {
  const Type* type = pointer.type();
  if (!type->is_pointer() || !type->element->is(Type::Kind::array) ||
      !type->element->element->is_scalar() ||
      (type->space != ir::Space::storage && type->space != ir::Space::workgroup)) {
    refuse_pointer(context, call, pointer, "a storage or workgroup array of scalars");
  }
  if (!std::has_single_bit(length) || length > limits::longest_run) {
    context.fail(where, "the length of a run must be a power of two from 1 to {}, not {}",
                 limits::longest_run, static_cast<std::int64_t>(length));
  }
  return context.types.array(type->element->element, length);
}

Value apply_load_run(Context& context, const Expression& call, Arguments arguments) {
  const Value length = lower_value(context, *call.template_arguments[0]);
  require_integer(context, length, "the length of a run");
  require_stage(context, length, Stage::constant, "the length of a run");
  const std::int64_t count = ir::decode_integer(length.type()->scalar, length.node->bits());
  const Type* type = run_type(context, call, arguments[0], count, length.location);
  Node* index = checked_index(context, arguments[1], 0).node;
  return {context.at(call.location).append(Op::load_run, type, {arguments[0].node, index}),
          Stage::runtime, call.location};
}

Value apply_store_run(Context& context, const Expression& call, Arguments arguments) {
  const Value& run = arguments[2];
  if (!run.type()->is(Type::Kind::array)) {
    context.fail(run.location, "'storeRun' stores an array, not {}", shown(run.type()));
  }
  const Type* type = run_type(context, call, arguments[0], run.type()->count, run.location);
  if (arguments[0].type()->access == ir::Access::read) {
    refuse_pointer(context, call, arguments[0], "an array with read_write access");
  }
  Node* index = checked_index(context, arguments[1], 0).node;
  Node* values = converted(context, run, type, "the run to store").node;
  return {context.at(call.location).statement(Op::store_run, {arguments[0].node, index, values}),
          Stage::runtime, call.location};
}

// A built-in function whose rules do not fit the table of overloads.
struct Special {
  std::string_view name;
  std::string_view form;
  std::size_t template_arguments;
  std::size_t arguments;
  Value (*apply)(Context&, const Expression&, Arguments);
};

constexpr Special specials[] = {
    {"bitcast", "<T>(value)", 1, 1, apply_bitcast},
    {"arrayLength", "(&array)", 0, 1, apply_array_length},
    {"arrayLength64", "(&array)", 0, 1, apply_array_length},
    {"bufferView", "<T>(&buffer, offset)", 1, 2, apply_buffer_view},
    {"bufferArrayView", "<T>(&buffer, offset, size)", 1, 3, apply_buffer_view},
    {"bufferLength", "(&buffer)", 0, 1, apply_buffer_length},
    {"loadRun", "<N>(&array, run)", 1, 2, apply_load_run},
    {"storeRun", "(&array, run, values)", 0, 3, apply_store_run},
};

const Special* find_special(std::string_view name) {
  for (const Special& special : specials) {
    if (special.name == name) return &special;
  }
  return nullptr;
}

Value apply_special(Context& context, const Expression& call, Arguments arguments) {
  const Special& special = *find_special(call.name);
  if (call.template_arguments.size() != special.template_arguments ||
      arguments.size() != special.arguments) {
    context.fail(call.location, "'{}' must be written {}{}", call.name, call.name, special.form);
  }
  return special.apply(context, call, arguments);
}

Value apply_builtin(Context& context, const Expression& call, Op op, Arguments arguments) {
  if (op == Op::workgroup_uniform_load && arguments.size() == 1) {
    const Type* type = arguments[0].type();
    if (type->is_pointer() && !type->element->is(Type::Kind::atomic)) {
      require_constructible(context, type->element, "a value", arguments[0].location);
    }
  }
  const std::optional<Value> result =
      apply_overload(context, op, call.name, arguments, call.location);
  if (!result) {
    context.fail(call.location, "'{}' does not take ({}); it takes\n{}", call.name,
                 shown(arguments), ir::describe_overloads(op));
  }
  const ir::Family family = ir::family_of(op);
  if (family == ir::Family::atomic) apply_ordering(context, call, *result->node);
  if (family == ir::Family::derivative) context.require_quads(*result->node);
  if (family == ir::Family::barrier) context.collectives[result->node] = Severity::error;
  if (family == ir::Family::subgroup && context.subgroup_uniformity != Severity::error) {
    context.builder.module.uniform_subgroups = false;
  }
  if (family == ir::Family::subgroup && context.subgroup_uniformity != Severity::off) {
    context.collectives[result->node] = context.subgroup_uniformity;
  }
  return *result;
}

Value apply_function(Context& context, const Expression& call, Arguments arguments) {
  const Declaration& declaration = *call.target;
  const Entity& callee = context.entity(declaration);
  if (is_entry_point(declaration)) {
    context.fail(call.location, "'{}' is an entry point and cannot be called", call.name);
  }
  const std::vector<Node*>& parameters = callee.function->parameters;
  if (arguments.size() != parameters.size()) {
    context.fail(call.location, "'{}' takes {} argument{}, not {}", call.name, parameters.size(),
                 parameters.size() == 1 ? "" : "s", arguments.size());
  }
  std::uint32_t& depth = context.entity(*context.global).call_depth;
  depth = std::max(depth, callee.call_depth + 1);
  context.reporter.require_within(limits::call_depth, depth, call.location);
  std::vector<Node*> nodes(arguments.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& parameter = *parameters[i];
    const Value argument = narrowed_buffer(context, arguments[i], parameter.type);
    nodes[i] = converted(context, argument, parameter.type, "the argument", parameter.name).node;
  }
  return {context.at(call.location).call(callee.function, std::move(nodes)), Stage::runtime,
          call.location};
}

enum class Callee : std::uint8_t {
  function,
  constructor,
  builtin,
  texture,
  tile,
  special,
  message
};

Callee callee_of(Context& context, const Expression& call) {
  if (call.target != nullptr) {
    const Entity& entity = context.entity(*call.target);
    if (entity.type != nullptr) return Callee::constructor;
    if (entity.function != nullptr) return Callee::function;
  } else {
    if (ir::find_builtin(call.name)) return Callee::builtin;
    if (parse_type_name(call.name)) return Callee::constructor;
    if (is_texture_function(call.name)) return Callee::texture;
    if (is_tile_function(call.name)) return Callee::tile;
    if (find_special(call.name) != nullptr) return Callee::special;
    if (is_message_function(call.name)) return Callee::message;
  }
  refuse_name(context, call, "a function");
}

// An argument that cannot be loaded most likely lacks its `&`.
bool takes_pointer_first(const Expression& call) {
  return call.target == nullptr &&
         (call.name.starts_with("atomic") || call.name.starts_with("arrayLength") ||
          call.name.starts_with("buffer") || call.name.ends_with("Run") ||
          call.name == "workgroupUniformLoad");
}

Value apply_call(Context& context, const Expression& call, Callee callee) {
  if (callee == Callee::message) return lower_message(context, call);
  std::vector<Value> arguments;
  arguments.reserve(call.operands.size());
  for (const Expression* operand : call.operands) {
    const Value argument = lower(context, *operand);
    if (arguments.empty() && argument.is_reference() && takes_pointer_first(call)) {
      context.fail(argument.location, "'{}' needs a pointer; take the address with '&'", call.name);
    }
    arguments.push_back(loaded(context, argument));
  }
  if (callee == Callee::constructor) return apply_constructor(context, call, arguments);
  if (callee == Callee::tile) return apply_tile_function(context, call, arguments);
  if (callee == Callee::special) return apply_special(context, call, arguments);
  const bool is_atomic = callee == Callee::builtin && call.name.starts_with("atomic");
  if (!call.template_arguments.empty() && !is_atomic) {
    context.fail(call.location, "'{}' takes no template arguments", call.name);
  }
  if (callee == Callee::texture) return apply_texture_function(context, call, arguments);
  return callee == Callee::function
             ? apply_function(context, call, arguments)
             : apply_builtin(context, call, *ir::find_builtin(call.name), arguments);
}

}  // namespace

Value lower_call(Context& context, const Expression& call) {
  const Value result = apply_call(context, call, callee_of(context, call));
  if (result.type()->is(Type::Kind::none)) {
    context.fail(call.location, "'{}' does not return a value", call.name);
  }
  return result;
}

void lower_call_statement(Context& context, const Expression& call) {
  const Callee callee = callee_of(context, call);
  const Value result = apply_call(context, call, callee);
  const bool must_use =
      callee == Callee::function
          ? find_attribute(call.target->attributes, "must_use") != nullptr
          : !result.type()->is(Type::Kind::none) &&
                (callee != Callee::builtin || ir::family_of(result.node->op) != ir::Family::atomic);
  if (must_use) {
    context.fail(call.location, "the result of '{}' must be used; '_ = ...' drops it", call.name);
  }
}

bool is_builtin_function(std::string_view name) {
  return ir::find_builtin(name) || is_texture_function(name) || find_special(name) != nullptr ||
         is_message_function(name) || is_tile_function(name);
}

std::vector<std::string_view> builtin_function_names() {
  std::vector<std::string_view> names = texture_function_names();
  names.insert(names.end(), {"print", "assert"});
  for (const std::string_view name : tile_function_names()) names.push_back(name);
  for (const Special& special : specials) names.push_back(special.name);
  for (std::size_t i = 0; i < ir::op_count; ++i) {
    const std::string_view name = ir::name_of(static_cast<Op>(i));
    if (ir::find_builtin(name)) names.push_back(name);
  }
  return names;
}

}  // namespace weft::wgsl
